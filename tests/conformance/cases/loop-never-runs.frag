#version 450
// A loop whose test fails at once runs no iteration, and its test's side effect happens once.
// expect: 0 1 9 0
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one), iterations = 0, tests = 0, i = 9;
  for (; i < 3 * k; i++) iterations++;
  for (int j = 0; ++tests > 0 && j < -5 * k; j++) iterations++;
  uint none = 0u;
  for (uint j = uint(4 * k); j < 2u; j++) none++;
  result = vec4(iterations, tests, i, none);
}
