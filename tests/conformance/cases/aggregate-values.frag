#version 450
// HLSL has no constructor for an array or a struct, and names an array result only through a typedef.
// expect: 2 7 12 4
struct Pair { float a; float b[2]; };
layout(location = 0) out vec4 result;

float[2] swapped(float items[2]) { return float[](items[1], items[0]); }
Pair doubled(Pair pair) { return Pair(2.0 * pair.a, swapped(pair.b)); }

void main() {
  float one = gl_FragCoord.x * 2.0;
  Pair pair = doubled(Pair(one, float[](7.0, 3.0)));
  Pair other = Pair(1.0, float[](1.0, 1.0));
  if (one > 0.5) other = doubled(doubled(Pair(3.0 * one, float[](4.0, 5.0))));
  result = vec4(pair.a, pair.b[int(one)], other.a, other.b[int(one) - 1]);
}
