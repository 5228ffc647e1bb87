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

struct Draw {
  float4x4 model;
  float3x3 normalMatrix;
};

struct VertexInput {
  float3 position [[attribute(0)]];
  float3 normal [[attribute(1)]];
  float2 uv [[attribute(2)]];
};

struct VertexOutput {
  float3 worldPosition [[user(locn0)]];
  float3 worldNormal [[user(locn1)]];
  float2 uv [[user(locn2)]];
  float4 position [[position]];
};

vertex VertexOutput dress_default_vertex(
    VertexInput in [[stage_in]],
    constant Frame& frame [[buffer(0)]],
    constant Draw& draw [[buffer(1)]]) {
  VertexOutput out = {};
  float4 product = draw.model * float4(in.position, 1.0f);
  float3 product2 = draw.normalMatrix * in.normal;
  float3 difference = float3(frame.cameraPosition) - product.xyz;
  float3 value = float3(difference.xy, difference.z + 1e-15f);
  float3 product3 = value * rsqrt(max(dot(value, value), 1e-30f)) * 1e-12f;
  out.worldPosition = product.xyz;
  out.worldNormal = product2 * rsqrt(max(dot(product2, product2), 1e-30f)) + product3;
  out.uv = in.uv;
  out.position = frame.viewProjection * float4(product.xyz, 1.0f);
  return out;
}
