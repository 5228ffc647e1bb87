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
  vec4 product3 = frame.viewProjection * vec4(product.xyz, 1.0);
  v_worldPosition = product.xyz;
  v_worldNormal = product2 * inversesqrt(max(dot(product2, product2), 1e-30));
  v_uv = uv;
  float choice = mix(product3.y, -product3.y, mordant_toTexture);
  gl_Position = vec4(product3.x, choice, 2.0 * product3.z - product3.w, product3.w);
}
