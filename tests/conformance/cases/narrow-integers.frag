#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Integers of 16 and 8 bits wrap after each operation, and keep their signs.
// expect: -32768 4094 3494 -56
layout(location = 0) out vec4 result;

void main() {
  int one = int(gl_FragCoord.x * 2.0);
  int16_t top = int16_t(32767 * one);
  uint16_t below = uint16_t(one) - 2us;
  top++;
  result = vec4(top, int(below >> 4) + int(int16_t(below) >> 4), int16_t(300 * one) * 300s / 7s, int8_t(200 * one));
}
