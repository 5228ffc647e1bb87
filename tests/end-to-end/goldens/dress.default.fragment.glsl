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
  float pbrRoughness;
  float pbrMetallic;
  int tintColorsCount;
  uint shineEnabled;
  float shinePower;
} material;

uniform highp sampler2D baseColor;
uniform highp sampler2D masks;

in vec3 v_worldPosition;
in vec3 v_worldNormal;
in vec2 v_uv;
layout(location = 0) out vec4 fragColor;

vec3 reflectance(vec3 normal, vec3 view, vec3 light, vec3 albedo, float roughness, float metallic) {
  vec3 sum = light + view;
  vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
  float nDotL = clamp(dot(normal, light), 0.0, 1.0);
  float nDotV = max(dot(normal, view), 0.0001);
  float nDotH = clamp(dot(normal, halfway), 0.0, 1.0);
  float alpha = roughness * roughness;
  float alpha2 = alpha * alpha;
  float lobe = nDotH * nDotH * (alpha2 - 1.0) + 1.0;
  float distribution = alpha2 / (lobe * lobe * 3.1415927);
  float product = nDotL * sqrt(mix(nDotV * nDotV, 1.0, alpha2));
  float visibility = 0.5 / max(product + nDotV * sqrt(mix(nDotL * nDotL, 1.0, alpha2)), 0.0001);
  float grazing = 1.0 - clamp(dot(view, halfway), 0.0, 1.0);
  float grazing2 = grazing * grazing;
  float edge = grazing2 * grazing2 * grazing;
  vec3 fresnel = mix(mix(vec3(0.04), albedo, metallic), vec3(1.0), edge);
  float entering = (1.0 - mix(0.04, 1.0, edge)) * (1.0 - metallic);
  return (albedo * (entering * 0.31830987) + fresnel * (distribution * visibility)) * nDotL;
}

vec2 splitSumFit(float nDotV, float roughness) {
  vec4 fit = vec4(-1.0, -0.0275, -0.572, 0.022) * roughness + vec4(1.0, 0.0425, 1.04, -0.04);
  float edge = min(fit.x * fit.x, exp2(nDotV * -9.28)) * fit.x + fit.y;
  return vec2(-1.04, 1.04) * edge + fit.zw;
}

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
  for (int i = 0; i < material.tintColorsCount; i++) {
    float value = regions[i];
    if (value < 0.001) continue;
    albedo = mix(albedo, albedo * material.tintColors[i], value);
  }
  if (material.shineEnabled != 0u) {
    float rim = pow(1.0 - clamp(dot(vertexNormal, view), 0.0, 1.0), material.shinePower);
    emissive = vec3(mix(0.0, rim, regions.w > 0.5));
  }
  vec3 reflectanceResult = reflectance(vertexNormal, view, frame.lightDirection, albedo, max(material.pbrRoughness, 0.045), material.pbrMetallic);
  vec3 direct = reflectanceResult * frame.lightColor;
  vec2 splitSum = splitSumFit(clamp(dot(vertexNormal, view), 0.0, 1.0), material.pbrRoughness);
  vec3 mirrored = mix(vec3(0.04), albedo, material.pbrMetallic) * splitSum.x + splitSum.y;
  vec3 product = frame.ambientColor * (albedo * (1.0 - material.pbrMetallic) * (1.0 - mirrored));
  vec3 lit = direct + (product + frame.ambientColor * mirrored) + emissive;
  fragColor = vec4(linearToSrgb(lit), color.w);
}
