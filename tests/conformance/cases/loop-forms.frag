#version 450
// A loop may have no test, count down, step by two, or go on with its counter afterwards.
// expect: 4 15 6 7
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one), a = 0, b = 0, c = 0, i = 1;
  for (;;) { if (++a > 3 * k) break; }
  for (int j = 5 * k; j >= 1; j--) b += j;
  for (uint j = 0u; j != uint(6 * k); j += 2u) c += int(j);
  while (i < 7 * k) i++;
  result = vec4(a, b, c, i);
}
