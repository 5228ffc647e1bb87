#version 300 es
precision highp float;
precision highp int;

layout(std140) uniform Frame {
  mat4 viewProjection;
  vec3 cameraPosition;
  vec3 lightDirection;
  vec3 lightColor;
  vec3 ambientColor;
} frame;

layout(std140) uniform Material {
  vec4 pbrColor;
  vec3 tintColors[3];
  vec2 fit3;
  float pbrMetallic;
  int tintColorsCount;
  uint shineEnabled;
  float shinePower;
  float fromPbrRoughness;
  float fromPbrRoughness2;
  float fit;
  float fit2;
  float alpha2;
  float fromPbrMetallic;
  float fromPbrMetallic2;
} material;

uniform highp sampler2D baseColor;
uniform highp sampler2D masks;

in vec3 v_worldPosition;
in vec3 v_worldNormal;
in vec2 v_uv;
layout(location = 0) out vec4 fragColor;

vec3 linearToSrgb(vec3 color) {
  vec3 linear = max(color, 0.0);
  return mix(pow(linear, vec3(0.41666666)) * 1.055 - 0.055, linear * 12.92, lessThanEqual(linear, vec3(0.0031308)));
}

void main() {
  vec3 view = normalize(frame.cameraPosition - v_worldPosition);
  vec3 vertexNormal = normalize(v_worldNormal);
  vec4 baseColorTexel = texture(baseColor, v_uv);
  vec4 color = material.pbrColor * baseColorTexel;
  vec3 albedo = color.xyz;
  vec3 emissive = vec3(0.0);
  vec4 regions = texture(masks, v_uv);
  vec3 regions2 = regions.xyz;
  for (int i = 0; i < material.tintColorsCount; i++) {
    vec3 regionsValue = regions2;
    regions2 = regionsValue.yzz;
    if (regionsValue.x < 0.001) continue;
    albedo = mix(albedo, albedo * material.tintColors[i], regionsValue.x);
  }
  if (material.shineEnabled != 0u) {
    float rim = pow(1.0 - clamp(dot(vertexNormal, view), 0.0, 1.0), material.shinePower);
    emissive = vec3(mix(0.0, rim, regions.w > 0.5));
  }
  vec3 sum = frame.lightDirection + view;
  vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
  float nDotL = clamp(dot(vertexNormal, frame.lightDirection), 0.0, 1.0);
  float dotProduct = dot(vertexNormal, view);
  float nDotV = max(dotProduct, 0.0001);
  float nDotH = clamp(dot(vertexNormal, halfway), 0.0, 1.0);
  float lobe = nDotH * nDotH * material.fromPbrRoughness2 + 1.0;
  float distribution = material.alpha2 / (lobe * lobe * 3.1415927);
  float product = nDotL * sqrt(mix(nDotV * nDotV, 1.0, material.alpha2));
  float visibility = 0.5 / max(product + nDotV * sqrt(mix(nDotL * nDotL, 1.0, material.alpha2)), 0.0001);
  float grazing = 1.0 - clamp(dot(view, halfway), 0.0, 1.0);
  float grazing2 = grazing * grazing;
  float edge = grazing2 * grazing2 * grazing;
  vec3 fresnel = mix(mix(vec3(0.04), albedo, material.pbrMetallic), vec3(1.0), edge);
  vec3 product2 = albedo * ((1.0 - mix(0.04, 1.0, edge)) * material.fromPbrMetallic);
  vec3 direct = (product2 + fresnel * (distribution * visibility)) * nDotL * frame.lightColor;
  float product3 = min(material.fromPbrRoughness, exp2(clamp(dotProduct, 0.0, 1.0) * -9.28)) * material.fit;
  float edge2 = product3 + material.fit2;
  vec2 sum2 = vec2(-1.04, 1.04) * edge2 + material.fit3;
  mediump vec3 albedoValueHalf = albedo;
  mediump float pbrMetallicHalf = material.pbrMetallic;
  mediump float sumHalf = sum2.x;
  mediump float sumHalf2 = sum2.y;
  mediump vec3 mirrored = mix(vec3(0.04), albedoValueHalf, pbrMetallicHalf) * sumHalf + sumHalf2;
  mediump float fromPbrMetallic2Half = material.fromPbrMetallic2;
  vec3 product4 = frame.ambientColor * (albedoValueHalf * fromPbrMetallic2Half * (1.0 - mirrored));
  vec3 lit = direct + (product4 + frame.ambientColor * mirrored) + emissive;
  fragColor = vec4(linearToSrgb(lit), color.w);
}
