#version 450
// A row-major matrix has its rows 16 bytes apart.
// expect: 4 2 25 6
layout(set = 0, binding = 0, std140, row_major) uniform Data { mat3x2 wide; mat2 list[3]; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  result = vec4(data.wide[0][1], data.wide[2 * k].x, data.list[2 * k][k][0], (data.wide * vec3(0.0, 0.0, 1.0)).y);
}
