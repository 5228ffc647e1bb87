#version 450
// Ten tenths come to more than 1 in floats, so the loop stops one iteration before a count would.
// expect: 10 4 3 0
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  float iterations = 0.0, down = 0.0, changed = 0.0;
  for (float t = 0.0; t <= 1.0; t += 0.1) iterations += one;
  for (float t = 2.0; t > 0.0; t -= 0.5) down += one;
  for (int i = 0; i < 6; i++) { if (one > 0.0) i++; changed++; }
  result = vec4(iterations, down, changed, 0.0);
}
