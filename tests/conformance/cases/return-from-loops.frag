#version 450
// A return leaves two loops and a switch at once.
// expect: 23 -1 5 0
layout(location = 0) out vec4 result;

int find(int product, inout int visits) {
  for (int i = 1; i < 4; i++) {
    for (int j = 1; j < 4; j++) {
      switch (i * j - product) { case 0: return 10 * i + j; }
      visits++;
    }
  }
  return -1;
}

void main() {
  float one = gl_FragCoord.x * 2.0;
  int visits = 0;
  int found = find(6 * int(one), visits);
  int unused = 0;
  result = vec4(found, find(97 * int(one), unused), visits, 0.0);
  if (one > 0.0) return;
  result = vec4(9.0);
}
