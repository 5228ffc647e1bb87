#version 450
// One bool picks between matrices, structs and arrays, and == compares them whole.
// expect: 2 6 1 0
layout(location = 0) out vec4 result;

struct Pair { vec2 a; int b[2]; };

void main() {
  float one = gl_FragCoord.x * 2.0;
  mat2 m = one > 0.5 ? mat2(2.0) : mat2(3.0);
  Pair first = Pair(vec2(one), int[](5, 6)), second = Pair(vec2(0.0), int[](7, 8));
  Pair chosen = one < 0.5 ? second : first;
  result = vec4(m[1][1], chosen.b[int(one)], chosen == first, m == mat2(1.0));
}
