#version 300 es
precision highp float;
precision highp int;

struct PointLight {
  vec3 position;
  float inverseRange;
  vec3 color;
};

layout(std140) uniform Frame {
  mat4 viewProjection;
  vec3 cameraPosition;
  float time;
  vec3 lightDirection;
  vec3 lightColor;
  vec3 ambientColor;
  float environmentMaxLevel;
  vec2 viewport;
  float shadowTexel;
  float shadowNormalOffset;
  mat4 shadowMatrix;
  vec3 fogColor;
  float fogDensity;
  float fogStart;
  int pointLightCount;
  PointLight pointLights[16];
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
  float fit;
  float fit2;
  float fromPbrRoughness2;
  float fromPbrRoughness3;
  float alpha2;
  float fromPbrMetallic;
  float fromPbrMetallic2;
  float fromPbrMetallic3;
} material;

uniform highp sampler2D baseColor;
uniform highp sampler2D masks;

in vec3 v_worldPosition;
in vec3 v_worldNormal;
in vec2 v_uv;
layout(location = 0) out vec4 fragColor;

vec3 linearToSrgb(vec3 color) {
  return min(color * 12.92, pow(max(color, 0.0031308), vec3(0.41666666)) * 1.055 - 0.055);
}

void main() {
  vec3 difference = frame.cameraPosition - v_worldPosition;
  vec3 value = vec3(difference.xy, difference.z + 1e-15);
  vec3 view = value * inversesqrt(max(dot(value, value), 1e-30));
  vec3 vertexNormal = v_worldNormal * inversesqrt(max(dot(v_worldNormal, v_worldNormal), 1e-30));
  vec4 baseColorTexel = texture(baseColor, v_uv);
  vec3 albedo = material.pbrColor.xyz * baseColorTexel.xyz;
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
  float dotProduct = dot(vertexNormal, view);
  float clamped = clamp(dotProduct, 0.0, 1.0);
  float edge = min(material.fromPbrRoughness, exp2(clamped * -9.28)) * material.fit + material.fit2;
  vec2 sum = vec2(-1.04, 1.04) * edge + material.fit3;
  float coat = sum.x * 0.04 + sum.y;
  float regained = 1.0 / max(sum.x + sum.y, 0.1) - 1.0;
  mediump vec3 albedoValueHalf = albedo;
  mediump float sumHalf = sum.x;
  mediump float sumHalf2 = sum.y;
  mediump float regainedHalf = regained;
  mediump float pbrMetallicHalf = material.pbrMetallic;
  mediump vec3 product = (albedoValueHalf * sumHalf + sumHalf2) * (albedoValueHalf * regainedHalf + 1.0) * pbrMetallicHalf;
  mediump float coatHalf = coat;
  mediump float fromPbrMetallic3Half = material.fromPbrMetallic3;
  mediump vec3 mirrored = product + coatHalf * fromPbrMetallic3Half;
  vec3 product2 = frame.ambientColor * (albedoValueHalf * (fromPbrMetallic3Half * (1.0 - coatHalf)));
  vec3 headOn = albedo * material.pbrMetallic + material.fromPbrMetallic;
  vec3 scattered = albedo * material.fromPbrMetallic2;
  vec3 halfway = frame.lightDirection + view;
  float greatest = max(dot(halfway, halfway), 1e-12);
  float halfwayScale = inversesqrt(greatest);
  float vDotH = greatest * halfwayScale * 0.5;
  float dotProduct2 = dot(vertexNormal, frame.lightDirection);
  float nDotH = clamp((dotProduct2 + dotProduct) * halfwayScale, 0.0, 1.0);
  float lobe = 1.0 - nDotH * nDotH * material.fromPbrRoughness2;
  float clamped2 = clamp(dotProduct2, 0.0, 1.0);
  float product3 = clamped2 * sqrt(clamped * clamped * material.fromPbrRoughness2 + material.alpha2);
  float sum2 = product3 + clamped * sqrt(clamped2 * clamped2 * material.fromPbrRoughness2 + material.alpha2);
  float smith = max(sum2, 0.0001);
  float specular = material.fromPbrRoughness3 / (lobe * lobe * smith);
  float grazing = 1.0 - vDotH;
  float grazing2 = grazing * grazing;
  float edge2 = grazing2 * grazing2 * grazing;
  vec3 reflected = (headOn * specular + scattered) * (1.0 - edge2) + specular * edge2;
  vec3 direct = reflected * (frame.lightColor * (clamped2 * 0.31830987));
  vec3 lit = product2 + frame.ambientColor * mirrored + direct + emissive;
  fragColor = vec4(linearToSrgb(lit), 1.0);
}
