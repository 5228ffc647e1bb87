#version 450
// Arrays of arrays in a block, of which only single elements are read.
// expect: 20 12 37 1
struct Tile { vec2 cells[2][2]; };
layout(set = 0, binding = 0, std140) uniform Data { float grid[2][3]; Tile tile; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(data.grid[k][2], data.grid[1][k - 1], data.tile.cells[k][k].y, one);
}
