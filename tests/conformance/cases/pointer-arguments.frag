#version 450
// Arguments are copied in and out: an in parameter is the function's own, and a part can be an output.
// expect: 1 4 6 3
layout(location = 0) out vec4 result;

float twice(float x) { x *= 2.0; return x; }
void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
void split(float x, out float whole, out float rest) { rest = modf(x, whole); }

void main() {
  float one = gl_FragCoord.x * 2.0;
  float kept = one;
  vec3 v = vec3(1.0, 2.0, 3.0);
  float list[3] = float[](1.0, 2.0, 3.0);
  float doubled = twice(kept);
  swap(v.x, list[int(one)]);
  split(6.5 * one, v.y, list[0]);
  result = vec4(kept, doubled + v.x, v.y, list[0] * 4.0 + list[1]);
}
