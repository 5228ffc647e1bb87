#version 450
// Sums, scaling and matrixCompMult go by component, and a vector may stand on either side.
// expect: 9 14 20 -2
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  mat2 m = mat2(one, 2.0, 3.0, 4.0);
  mat3x2 wide = mat3x2(m[0], m[1], vec2(one));
  mat2 sum = (m + m - one) / 2.0 + matrixCompMult(m, m) * 0.5;
  m[1][int(one)] += 0.0;
  m++;
  result = vec4((vec2(3.0, 3.0) * wide).x, (sum[1][0] + sum[0][0]) * 2.0 - 2.0, (m * vec2(0.0, 4.0)).y, determinant(mat2(wide)));
}
