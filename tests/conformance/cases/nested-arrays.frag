#version 450
// GLSL ES 3.00 has no arrays of arrays.
// expect: 6 30 2 9
layout(location = 0) out vec4 result;

float ends(float table[2][3], int at) { return table[at][0] + table[at][2]; }

void main() {
  float one = gl_FragCoord.x * 2.0;
  float grid[2][3] = float[][](float[](1.0, 2.0, 3.0), float[](4.0, 5.0, 6.0));
  int k = int(one);
  float row[3] = grid[0];
  grid[k - 1][k] = 30.0;
  result = vec4(grid[k][2], grid[0][k], row[k], ends(grid, k) - one);
}
