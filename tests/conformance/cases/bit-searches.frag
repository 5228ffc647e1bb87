#version 450
// A search that finds no bit gives -1, and a negative number is searched for its highest zero.
// expect: -1 -1 3 4
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(findLSB(k - 1), findMSB(-k), findLSB(ivec2(24 * k)).y, findMSB(-17 * k));
}
