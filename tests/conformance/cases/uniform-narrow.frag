#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
// Members of 16 bits share words. The high halves of the floats 1, 2, 3 and 8 are 0x3f80, 0x4000, 0x4040 and 0x4100.
// expect: 16256 2.125 2.5 2
layout(set = 0, binding = 0, std140) uniform Data { float16_t a, b; uint16_t c; int16_t d; f16vec4 v; f16vec2 list[2]; } data;
layout(location = 0) out vec4 result;

void main() {
  int one = int(gl_FragCoord.x * 2.0);
  result = vec4(data.d, data.v[3 * one], data.list[one].y, data.v.y);
}
