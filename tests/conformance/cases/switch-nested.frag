#version 450
// break leaves only its own switch, and a switch may match nothing.
// expect: 11 5 2 0
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  uint k = uint(one);
  int a = 0, b = 5, c = 0;
  switch (k) {
    case 1u:
      switch (k + 1u) { case 2u: a += 1; break; default: a += 100; }
      a += 10;
      break;
    case 4000000000u: a = -1;
  }
  switch (k) { case 0u: b = 0; }
  switch (k) { default: for (;;) { c++; break; } c++; }
  result = vec4(a, b, c, 0.0);
}
