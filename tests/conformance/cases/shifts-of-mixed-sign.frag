#version 450
// A count may have the other sign, and be one scalar for a vector.
// expect: -2 15 12 -5
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  uint count = uint(one);
  ivec2 both = ivec2(3, 6) << count;
  result = vec4(-4 >> count, 0xf0000000u >> (28 * int(one)), both.y, ~(4 * int(one)) & -1 | 2 ^ 2);
}
