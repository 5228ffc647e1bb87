#include <metal_stdlib>
using namespace metal;

struct Frame {
  float4x4 viewProjection;
  float3 cameraPosition;
  float3 lightDirection;
  float3 lightColor;
  float3 ambientColor;
};

struct Material {
  float4 pbrColor;
  float3 tintColors[3];
  float pbrRoughness;
  float pbrMetallic;
  int tintColorsCount;
  uint shineEnabled;
  float shinePower;
};

struct FragmentInput {
  float3 worldPosition [[user(locn0)]];
  float3 worldNormal [[user(locn1)]];
  float2 uv [[user(locn2)]];
};

struct FragmentOutput {
  float4 fragColor [[color(0)]];
};

static float3 reflectance(float3 normal, float3 view, float3 light, float3 albedo, float roughness, float metallic) {
  float3 sum = light + view;
  float3 halfway = sum * rsqrt(max(dot(sum, sum), 1e-12f));
  float nDotL = saturate(dot(normal, light));
  float nDotV = max(dot(normal, view), 0.0001f);
  float nDotH = saturate(dot(normal, halfway));
  float alpha = roughness * roughness;
  float alpha2 = alpha * alpha;
  float lobe = nDotH * nDotH * (alpha2 - 1.0f) + 1.0f;
  float distribution = alpha2 / (lobe * lobe * 3.1415927f);
  float product = nDotL * sqrt(mix(nDotV * nDotV, 1.0f, alpha2));
  float visibility = 0.5f / max(product + nDotV * sqrt(mix(nDotL * nDotL, 1.0f, alpha2)), 0.0001f);
  float grazing = 1.0f - saturate(dot(view, halfway));
  float grazing2 = grazing * grazing;
  float edge = grazing2 * grazing2 * grazing;
  float3 fresnel = mix(mix(float3(0.04f), albedo, float3(metallic)), float3(1.0f), float3(edge));
  float entering = (1.0f - mix(0.04f, 1.0f, edge)) * (1.0f - metallic);
  return (albedo * (entering * 0.31830987f) + fresnel * (distribution * visibility)) * nDotL;
}

static float2 splitSumFit(float nDotV, float roughness) {
  float4 fit = float4(-1.0f, -0.0275f, -0.572f, 0.022f) * roughness + float4(1.0f, 0.0425f, 1.04f, -0.04f);
  float edge = min(fit.x * fit.x, exp2(nDotV * -9.28f)) * fit.x + fit.y;
  return float2(-1.04f, 1.04f) * edge + fit.zw;
}

static float3 linearToSrgb(float3 color) {
  float3 linear = max(color, float3(0.0f));
  return select(pow(linear, float3(0.41666666f)) * 1.055f - 0.055f, linear * 12.92f, linear <= float3(0.0031308f));
}

fragment FragmentOutput dress_default_fragment(
    FragmentInput in [[stage_in]],
    constant Frame& frame [[buffer(0)]],
    constant Material& material [[buffer(1)]],
    texture2d<float> baseColor [[texture(0)]],
    texture2d<float> masks [[texture(1)]],
    sampler linearRepeat [[sampler(0)]]) {
  FragmentOutput out = {};
  float3 view = normalize(frame.cameraPosition - in.worldPosition);
  float3 vertexNormal = normalize(in.worldNormal);
  float4 baseColorTexel = baseColor.sample(linearRepeat, in.uv);
  float4 color = material.pbrColor * baseColorTexel;
  float3 albedo = color.xyz;
  float3 emissive = float3(0.0f);
  float4 regions = masks.sample(linearRepeat, in.uv);
  #pragma clang loop unroll(disable)
  for (int i = 0; i < material.tintColorsCount; i++) {
    float value = regions[i];
    if (value < 0.001f) continue;
    albedo = mix(albedo, albedo * material.tintColors[i], float3(value));
  }
  if (material.shineEnabled != 0u) {
    float rim = pow(1.0f - saturate(dot(vertexNormal, view)), material.shinePower);
    emissive = float3(select(0.0f, rim, regions.w > 0.5f));
  }
  float3 reflectanceResult = reflectance(vertexNormal, view, frame.lightDirection, albedo, max(material.pbrRoughness, 0.045f), material.pbrMetallic);
  float3 direct = reflectanceResult * frame.lightColor;
  float2 splitSum = splitSumFit(saturate(dot(vertexNormal, view)), material.pbrRoughness);
  float3 mirrored = mix(float3(0.04f), albedo, float3(material.pbrMetallic)) * splitSum.x + splitSum.y;
  float3 product = frame.ambientColor * (albedo * (1.0f - material.pbrMetallic) * (1.0f - mirrored));
  float3 lit = direct + (product + frame.ambientColor * mirrored) + emissive;
  out.fragColor = float4(linearToSrgb(lit), color.w);
  return out;
}
