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

cbuffer Draw : register(b1) {
  row_major float4x4 model : packoffset(c0);
  row_major float3x3 normalMatrix : packoffset(c4);
};

struct VertexInput {
  float3 position : TEXCOORD0;
  float3 normal : TEXCOORD1;
  float2 uv : TEXCOORD2;
};

struct Varyings {
  float4 position : SV_Position;
  float3 worldPosition : TEXCOORD0;
  float3 worldNormal : TEXCOORD1;
  float2 uv : TEXCOORD2;
};

Varyings main(VertexInput input) {
  Varyings output = (Varyings)0;
  float4 product = mul(float4(input.position, 1.0f), model);
  float3 product2 = mul(input.normal, normalMatrix);
  float3 difference = cameraPosition - product.xyz;
  float3 value = float3(difference.xy, difference.z + 1e-15f);
  float3 product3 = value * rsqrt(max(dot(value, value), 1e-30f)) * 1e-12f;
  output.worldPosition = product.xyz;
  output.worldNormal = product2 * rsqrt(max(dot(product2, product2), 1e-30f)) + product3;
  output.uv = input.uv;
  output.position = mul(float4(product.xyz, 1.0f), viewProjection);
  return output;
}
