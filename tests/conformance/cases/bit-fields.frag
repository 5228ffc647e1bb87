#version 450
// GLSL ES 3.00 and our IR have no bit fields.
// expect: -3 165 3 31
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  uint u = uint(one);
  uint whole = bitfieldExtract(0xffffffffu * u, 0, 32 * k) - bitfieldExtract(u, 3, 0) + 1u;
  result = vec4(bitfieldExtract(0xd0 * k, 4, 4), bitfieldInsert(0xffu * u, 4u, 3, 4) - 2u + whole, bitCount(0x80000101u * u), findMSB(bitfieldReverse(u)));
}
