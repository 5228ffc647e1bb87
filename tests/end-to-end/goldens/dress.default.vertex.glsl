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

layout(std140) uniform Draw {
  mat4 model;
  mat3 normalMatrix;
} draw;

uniform bool mordant_toTexture;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
out vec3 v_worldPosition;
out vec3 v_worldNormal;
out vec2 v_uv;

void main() {
  vec4 product = draw.model * vec4(position, 1.0);
  vec3 product2 = draw.normalMatrix * normal;
  vec3 difference = frame.cameraPosition - product.xyz;
  vec3 value = vec3(difference.xy, difference.z + 1e-15);
  vec3 product3 = value * inversesqrt(max(dot(value, value), 1e-30)) * 1e-12;
  vec4 product4 = frame.viewProjection * vec4(product.xyz, 1.0);
  v_worldPosition = product.xyz;
  v_worldNormal = product2 * inversesqrt(max(dot(product2, product2), 1e-30)) + product3;
  v_uv = uv;
  float choice = mix(product4.y, -product4.y, mordant_toTexture);
  gl_Position = vec4(product4.x, choice, 2.0 * product4.z - product4.w, product4.w);
}
