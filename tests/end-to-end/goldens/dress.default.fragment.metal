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
  float2 fit3;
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
  float3 sum = frame.lightDirection + view;
  float3 halfway = sum * rsqrt(max(dot(sum, sum), 1e-12f));
  float nDotL = saturate(dot(vertexNormal, frame.lightDirection));
  float dotProduct = dot(vertexNormal, view);
  float nDotV = max(dotProduct, 0.0001f);
  float nDotH = saturate(dot(vertexNormal, halfway));
  float lobe = nDotH * nDotH * material.fromPbrRoughness2 + 1.0f;
  float distribution = material.alpha2 / (lobe * lobe * 3.1415927f);
  float product = nDotL * sqrt(mix(nDotV * nDotV, 1.0f, material.alpha2));
  float visibility = 0.5f / max(product + nDotV * sqrt(mix(nDotL * nDotL, 1.0f, material.alpha2)), 0.0001f);
  float grazing = 1.0f - saturate(dot(view, halfway));
  float grazing2 = grazing * grazing;
  float edge = grazing2 * grazing2 * grazing;
  float3 fresnel = mix(mix(float3(0.04f), albedo, float3(material.pbrMetallic)), float3(1.0f), float3(edge));
  float3 product2 = albedo * ((1.0f - mix(0.04f, 1.0f, edge)) * material.fromPbrMetallic);
  float3 direct = (product2 + fresnel * (distribution * visibility)) * nDotL * frame.lightColor;
  float product3 = min(material.fromPbrRoughness, exp2(saturate(dotProduct) * -9.28f)) * material.fit;
  float edge2 = product3 + material.fit2;
  float2 sum2 = float2(-1.04f, 1.04f) * edge2 + material.fit3;
  half3 value = half3(albedo);
  half3 mirrored = mix(half3(0.04h), value, half3(half(material.pbrMetallic))) * half(sum2.x) + half(sum2.y);
  float3 product4 = frame.ambientColor * float3(value * half(material.fromPbrMetallic2) * (1.0h - mirrored));
  float3 lit = direct + (product4 + frame.ambientColor * float3(mirrored)) + emissive;
  out.fragColor = float4(linearToSrgb(lit), color.w);
  return out;
}
