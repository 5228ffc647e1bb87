#version 450
// mix by bools takes its second operand where they are true, for integers and bools too.
// expect: 1 4 7 1
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  bvec2 test = bvec2(one < 0.0, one > 0.0);
  result = vec4(mix(vec2(1.0, 2.0), vec2(3.0, 4.0), test), mix(ivec2(5, 6), ivec2(8, 7), test).y, mix(bvec2(false), bvec2(true), test).y);
}
