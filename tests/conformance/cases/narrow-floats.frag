#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// A conversion to 16 bits rounds, and a bit cast sees those 16.
// expect: 2048 -3 15872 -2
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  f16vec2 pair = f16vec2(1.5hf, -2.0hf) * float16_t(one);
  result = vec4(float16_t(2048.5 * one), pair.x * pair.y, float16BitsToUint16(pair.x), unpackFloat2x16(0xC0003C00u * uint(one)).y);
}
