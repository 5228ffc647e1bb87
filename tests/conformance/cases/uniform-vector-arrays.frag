#version 450
// std140 gives each vec2, int and column 16 bytes.
// expect: 5 12 25 28
layout(set = 0, binding = 0, std140) uniform Data { vec2 a[2]; float b[2]; mat3x2 c; vec3 d[2]; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int k = int(one);
  float b[2] = data.b;
  result = vec4(data.a[k].y, b[k], data.c[2 * k][k], data.d[k - 1].x);
}
