#version 450
// Cases run on into the next, and the default may stand in the middle.
// expect: 111 110 100 1000
layout(location = 0) out vec4 result;

int pick(int selector) {
  int sum = 0;
  switch (selector) {
    case 0: case 1: sum += 1;
    default: sum += 10;
    case -2: sum += 100; if (selector != 5) break;
    case 4: sum += 1000;
  }
  return sum;
}

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(pick(k), pick(7 * k), pick(-2 * k), pick(4 * k));
}
