#version 450
// Integer division truncates, an unsigned remainder is not signed, and mod by a scalar floors.
// expect: -2 5 2.5 1
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  vec2 wrapped = mod(vec2(-0.5, 7.0) * one, 3.0);
  result = vec4(-7 * k / 3, 4294967295u * uint(k) % 10u, wrapped);
}
