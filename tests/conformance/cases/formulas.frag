#version 450
// Brackets, compound assignments, and scalars beside formulas of vectors.
// expect: 99.5 1 1 0.5
layout(location = 0) out vec4 color;
void main() {
  vec3 p = gl_FragCoord.xyw * 2.0;
  float one = p.x;
  uint n = uint(p.y), sum = 0u;
  for (uint i = 0u; i < min(n + 2u, 8u); i++) sum += max(i, n) << 1;
  vec3 a = max(vec3(one), p * 3.0 - 4.0), b = smoothstep(p - 1.0, p + 1.0, vec3(one));
  bvec3 near = not(lessThan(p + a, vec3(2.5)));
  bool first = near.x == (one > 0.5), second = !(first || p.z < one);
  mat2 m = mat2(p.xy, p.zx) * mat2(one, 0, p.z, one);
  vec2 turned = (p.xy - 3.0) * transpose(m) + m[int(n)] * -(-one - 1.0);
  int bits = ~(int(n) - 8) % 4 ^ (1 << n | -64 >> n) & 7;
  vec3 c = mix(vec3(1), vec3(2), near);
  for (int i = 0; i < int(n) + 1; i++) { c.y -= one - b.z; c = 8.0 - c; m *= m; if (i != bits) c.xz /= 2.0; }
  color = vec4(float(sum) + a.z + b.y + m[0][0], turned.y - (turned.x - one), float(bits) + float(second), c.y / (c.z * 2.0));
}
