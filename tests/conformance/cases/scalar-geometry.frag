#version 450
// Only GLSL has the geometric functions on scalars.
// expect: 3 -1 2 -3
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  result = vec4(length(-3.0 * one), normalize(-2.0 * one), distance(one, 3.0), reflect(3.0 * one, one));
}
