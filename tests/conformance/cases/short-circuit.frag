#version 450
// The right side of && and ||, and the other arm of ?:, do not run.
// expect: 1 1 7 0
layout(location = 0) out vec4 result;

int ticks = 0;

bool tick() { return ++ticks > 0; }

void main() {
  float one = gl_FragCoord.x * 2.0;
  bool a = one < 0.0 && tick(), b = one > 0.0 || tick(), c = one > 0.0 && tick();
  int chosen = one > 0.0 ? 7 : ticks++;
  result = vec4(ticks, c ^^ a, chosen, !b);
}
