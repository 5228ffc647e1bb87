#version 450
// Members may state their offsets, and an array may hold arrays.
// expect: 3 10 28 32
layout(set = 1, binding = 2, std140) uniform Data {
  layout(offset = 12) float a;
  layout(offset = 40) vec2 b;
  layout(offset = 64) float grid[2][2];
  float last;
} data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(data.a, data.b.x, data.grid[k][k], data.last);
}
