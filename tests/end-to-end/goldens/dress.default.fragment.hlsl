struct PointLight {
  float3 position;
  float inverseRange;
  float3 color;
  float padding;
};

cbuffer Frame : register(b0) {
  row_major float4x4 viewProjection : packoffset(c0);
  float3 cameraPosition : packoffset(c4);
  float time : packoffset(c4.w);
  float3 lightDirection : packoffset(c5);
  float3 lightColor : packoffset(c6);
  float3 ambientColor : packoffset(c7);
  float environmentMaxLevel : packoffset(c7.w);
  float2 viewport : packoffset(c8);
  float shadowTexel : packoffset(c8.z);
  float shadowNormalOffset : packoffset(c8.w);
  row_major float4x4 shadowMatrix : packoffset(c9);
  float3 fogColor : packoffset(c13);
  float fogDensity : packoffset(c13.w);
  float fogStart : packoffset(c14);
  int pointLightCount : packoffset(c14.y);
  PointLight pointLights[16] : packoffset(c15);
};

cbuffer Material : register(b1) {
  float4 pbrColor : packoffset(c0);
  float3 tintColors[3] : packoffset(c1);
  float2 fit3 : packoffset(c4);
  float pbrMetallic : packoffset(c4.z);
  int tintColorsCount : packoffset(c4.w);
  uint shineEnabled : packoffset(c5);
  float shinePower : packoffset(c5.y);
  float fromPbrRoughness : packoffset(c5.z);
  float fit : packoffset(c5.w);
  float fit2 : packoffset(c6);
  float fromPbrRoughness2 : packoffset(c6.y);
  float fromPbrRoughness3 : packoffset(c6.z);
  float alpha2 : packoffset(c6.w);
  float fromPbrMetallic : packoffset(c7);
  float fromPbrMetallic2 : packoffset(c7.y);
  float fromPbrMetallic3 : packoffset(c7.z);
};

Texture2D<float4> baseColor : register(t0);
Texture2D<float4> masks : register(t1);
SamplerState linearRepeat : register(s0);

struct Varyings {
  float4 position : SV_Position;
  float3 worldPosition : TEXCOORD0;
  float3 worldNormal : TEXCOORD1;
  float2 uv : TEXCOORD2;
};

struct PixelOutput {
  float4 fragColor : SV_Target0;
};

float selectFloat(bool test, float ifTrue, float ifFalse) {
  float result = ifFalse;
  [flatten] if (test) result = ifTrue;
  return result;
}

float3 linearToSrgb(float3 color) {
  return min(color * 12.92f, pow(max(color, 0.0031308f), (float3)0.41666666f) * 1.055f - 0.055f);
}

PixelOutput main(Varyings input) {
  PixelOutput output = (PixelOutput)0;
  float3 difference = cameraPosition - input.worldPosition;
  float3 value = float3(difference.xy, difference.z + 1e-15f);
  float3 view = value * rsqrt(max(dot(value, value), 1e-30f));
  float3 vertexNormal = input.worldNormal * rsqrt(max(dot(input.worldNormal, input.worldNormal), 1e-30f));
  float4 baseColorTexel = baseColor.Sample(linearRepeat, input.uv);
  float3 albedo = pbrColor.xyz * baseColorTexel.xyz;
  float3 emissive = (float3)0.0f;
  float4 regions = masks.Sample(linearRepeat, input.uv);
  float3 regions2 = regions.xyz;
  [loop]
  for (int i = 0; i < tintColorsCount; i++) {
    float3 regionsValue = regions2;
    regions2 = regionsValue.yzz;
    [branch] if (regionsValue.x < 0.001f) continue;
    albedo = lerp(albedo, albedo * tintColors[i], regionsValue.x);
  }
  [branch] if (shineEnabled != 0u) {
    float rim = pow(1.0f - saturate(dot(vertexNormal, view)), shinePower);
    emissive = (float3)selectFloat(regions.w > 0.5f, rim, 0.0f);
  }
  float dotProduct = dot(vertexNormal, view);
  float clamped = saturate(dotProduct);
  float edge = min(fromPbrRoughness, exp2(clamped * -9.28f)) * fit + fit2;
  float2 sum = float2(-1.04f, 1.04f) * edge + fit3;
  float coat = sum.x * 0.04f + sum.y;
  float regained = 1.0f / max(sum.x + sum.y, 0.1f) - 1.0f;
  min16float3 value2 = (min16float3)albedo;
  min16float3 product = (value2 * min16float(sum.x) + min16float(sum.y)) * (value2 * min16float(regained) + 1.0);
  min16float value3 = min16float(coat);
  min16float value4 = min16float(fromPbrMetallic3);
  min16float3 mirrored = product * min16float(pbrMetallic) + value3 * value4;
  float3 product2 = ambientColor * (float3)(value2 * (value4 * (1.0 - value3)));
  float3 headOn = albedo * pbrMetallic + fromPbrMetallic;
  float3 scattered = albedo * fromPbrMetallic2;
  float3 halfway = lightDirection + view;
  float greatest = max(dot(halfway, halfway), 1e-12f);
  float halfwayScale = rsqrt(greatest);
  float vDotH = greatest * halfwayScale * 0.5f;
  float dotProduct2 = dot(vertexNormal, lightDirection);
  float nDotH = saturate((dotProduct2 + dotProduct) * halfwayScale);
  float lobe = 1.0f - nDotH * nDotH * fromPbrRoughness2;
  float clamped2 = saturate(dotProduct2);
  float product3 = clamped2 * sqrt(clamped * clamped * fromPbrRoughness2 + alpha2);
  float sum2 = product3 + clamped * sqrt(clamped2 * clamped2 * fromPbrRoughness2 + alpha2);
  float smith = max(sum2, 0.0001f);
  float specular = fromPbrRoughness3 / (lobe * lobe * smith);
  float grazing = 1.0f - vDotH;
  float grazing2 = grazing * grazing;
  float edge2 = grazing2 * grazing2 * grazing;
  float3 reflected = (headOn * specular + scattered) * (1.0f - edge2) + specular * edge2;
  float3 direct = reflected * (lightColor * (clamped2 * 0.31830987f));
  float3 lit_ = product2 + ambientColor * (float3)mirrored + direct + emissive;
  output.fragColor = float4(linearToSrgb(lit_), 1.0f);
  return output;
}
