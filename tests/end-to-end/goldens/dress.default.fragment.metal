#include <metal_stdlib>
using namespace metal;

struct PointLight {
  packed_float3 position;
  float inverseRange;
  float3 color;
};

struct Frame {
  float4x4 viewProjection;
  packed_float3 cameraPosition;
  float time;
  float3 lightDirection;
  float3 lightColor;
  packed_float3 ambientColor;
  float environmentMaxLevel;
  float2 viewport;
  float shadowTexel;
  float shadowNormalOffset;
  float4x4 shadowMatrix;
  packed_float3 fogColor;
  float fogDensity;
  float fogStart;
  int pointLightCount;
  float padding;
  float padding2;
  PointLight pointLights[16];
};

struct Material {
  float4 pbrColor;
  float3 tintColors[3];
  float2 fit3;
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
};

struct FragmentInput {
  float3 worldPosition [[user(locn0)]];
  float3 worldNormal [[user(locn1)]];
  float2 uv [[user(locn2)]];
};

struct FragmentOutput {
  float4 fragColor [[color(0)]];
};

static float3 linearToSrgb(float3 color) {
  return min(color * 12.92f, pow(max(color, float3(0.0031308f)), float3(0.41666666f)) * 1.055f - 0.055f);
}

fragment FragmentOutput dress_default_fragment(
    FragmentInput in [[stage_in]],
    constant Frame& frame [[buffer(0)]],
    constant Material& material [[buffer(1)]],
    texture2d<float> baseColor [[texture(0)]],
    texture2d<float> masks [[texture(1)]],
    sampler linearRepeat [[sampler(0)]]) {
  FragmentOutput out = {};
  float3 difference = float3(frame.cameraPosition) - in.worldPosition;
  float3 value = float3(difference.xy, difference.z + 1e-15f);
  float3 view = value * rsqrt(max(dot(value, value), 1e-30f));
  float3 vertexNormal = in.worldNormal * rsqrt(max(dot(in.worldNormal, in.worldNormal), 1e-30f));
  float4 baseColorTexel = baseColor.sample(linearRepeat, in.uv);
  float3 albedo = material.pbrColor.xyz * baseColorTexel.xyz;
  float3 emissive = float3(0.0f);
  float4 regions = masks.sample(linearRepeat, in.uv);
  float3 regions2 = regions.xyz;
  #pragma clang loop unroll(disable)
  for (int i = 0; i < material.tintColorsCount; i++) {
    float3 regionsValue = regions2;
    regions2 = regionsValue.yzz;
    if (regionsValue.x < 0.001f) continue;
    albedo = mix(albedo, albedo * material.tintColors[i], float3(regionsValue.x));
  }
  if (material.shineEnabled != 0u) {
    float rim = pow(1.0f - saturate(dot(vertexNormal, view)), material.shinePower);
    emissive = float3(select(0.0f, rim, regions.w > 0.5f));
  }
  float dotProduct = dot(vertexNormal, view);
  float clamped = saturate(dotProduct);
  float edge = min(material.fromPbrRoughness, exp2(clamped * -9.28f)) * material.fit + material.fit2;
  float2 sum = float2(-1.04f, 1.04f) * edge + material.fit3;
  float coat = sum.x * 0.04f + sum.y;
  float regained = 1.0f / max(sum.x + sum.y, 0.1f) - 1.0f;
  half3 value2 = half3(albedo);
  half3 product = (value2 * half(sum.x) + half(sum.y)) * (value2 * half(regained) + 1.0h);
  half value3 = half(coat);
  half value4 = half(material.fromPbrMetallic3);
  half3 mirrored = product * half(material.pbrMetallic) + value3 * value4;
  float3 product2 = float3(frame.ambientColor) * float3(value2 * (value4 * (1.0h - value3)));
  float3 headOn = albedo * material.pbrMetallic + material.fromPbrMetallic;
  float3 scattered = albedo * material.fromPbrMetallic2;
  float3 halfway = frame.lightDirection + view;
  float greatest = max(dot(halfway, halfway), 1e-12f);
  float halfwayScale = rsqrt(greatest);
  float vDotH = greatest * halfwayScale * 0.5f;
  float dotProduct2 = dot(vertexNormal, frame.lightDirection);
  float nDotH = saturate((dotProduct2 + dotProduct) * halfwayScale);
  float lobe = 1.0f - nDotH * nDotH * material.fromPbrRoughness2;
  float clamped2 = saturate(dotProduct2);
  float product3 = clamped2 * sqrt(clamped * clamped * material.fromPbrRoughness2 + material.alpha2);
  float sum2 = product3 + clamped * sqrt(clamped2 * clamped2 * material.fromPbrRoughness2 + material.alpha2);
  float smith = max(sum2, 0.0001f);
  float specular = material.fromPbrRoughness3 / (lobe * lobe * smith);
  float grazing = 1.0f - vDotH;
  float grazing2 = grazing * grazing;
  float edge2 = grazing2 * grazing2 * grazing;
  float3 reflected = (headOn * specular + scattered) * (1.0f - edge2) + specular * edge2;
  float3 direct = reflected * (frame.lightColor * (clamped2 * 0.31830987f));
  float3 lit = product2 + float3(frame.ambientColor) * float3(mirrored) + direct + emissive;
  out.fragColor = float4(linearToSrgb(lit), 1.0f);
  return out;
}
