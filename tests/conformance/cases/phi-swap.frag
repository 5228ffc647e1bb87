#version 450
// Values that trade places in a loop are all read before any is written.
// expect: 2 3 1 2
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  float a = one, b = 2.0, c = 3.0, before = 0.0;
  for (int i = 0; i < 4 * int(one); i++) { before = b; float t = a; a = b; b = c; c = t; }
  result = vec4(a, b, c, before);
}
