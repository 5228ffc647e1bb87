#version 450
// A specialisation constant has its default, also in what is computed from it.
// expect: 6 0.5 1 7
layout(constant_id = 0) const int COUNT = 3;
layout(constant_id = 1) const float SCALE = 0.5;
layout(constant_id = 2) const bool ENABLED = true;
const int TWICE = COUNT * 2;
const ivec2 PAIR = ivec2(COUNT, TWICE + 1);
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  float list[TWICE];
  for (int i = 0; i < TWICE; i++) list[i] = float(i + 1) * one;
  result = vec4(list[TWICE - 1], SCALE, ENABLED && COUNT > 2, PAIR.yx.x);
}
