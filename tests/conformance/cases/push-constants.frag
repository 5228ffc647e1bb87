#version 450
// Push constants are packed as std430, with no padding in arrays and matrices.
// expect: 2 7 9 1
layout(push_constant) uniform Data { float w[3]; mat2 m; vec2 pairs[2]; int bits; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(data.w[2 * k], data.m[k].y, data.pairs[k - 1][k], data.bits == floatBitsToInt(12.0));
}
