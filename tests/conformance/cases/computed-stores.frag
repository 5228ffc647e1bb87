#version 450
// HLSL cannot store through a computed index into a vector, a matrix or an array inside a struct.
// expect: 21 13 37 5
struct Table { float before; float items[3]; };
layout(location = 0) out vec4 result;

void main() {
  int one = int(gl_FragCoord.x * 2.0);
  vec3 v = vec3(1.0);
  mat3 m = mat3(2.0);
  Table table = Table(5.0, float[](1.0, 2.0, 3.0));
  for (int i = 0; i <= one; i++) {
    v[i + one] = 10.0;
    m[i][i + one] = 4.0;
    table.items[i] += 17.0 * float(i) + 7.0;
  }
  m[one + 1] = vec3(3.0);
  result = vec4(v.x + v.y + v.z, m[0][1] + m[1][1] + m[1][2] + m[2][0], table.items[0] + table.items[1] + table.items[2], table.before);
}
