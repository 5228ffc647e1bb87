#version 450
// An infinity can be written, and WGSL refuses what its constants leave undefined.
// expect: 1 1 1 1
layout(location = 0) out vec4 result;

float edge(float at, float x) { return smoothstep(0.5, 0.5, x + at); }

void main() {
  float one = gl_FragCoord.x * 2.0;
  float far = 1.0 / 0.0;
  result = vec4(far > 1e38 * one, -far < -one, edge(0.5, 2.0 * one) > -1.0 || one > 0.0, min(far, one));
}
