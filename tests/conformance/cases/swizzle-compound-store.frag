#version 450
// A compound store through swizzles, and a store by a computed index.
// expect: 1 9 13 24
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  vec4 v = vec4(1.0, 2.0, 3.0, 4.0) * one;
  v.wzy.yx += vec2(10.0, 20.0);
  v[int(one)] = 9.0;
  result.zw = v.zw;
  result.xy = v.xy;
}
