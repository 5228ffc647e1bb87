#version 450
// frexp, ldexp, fma and the packing of four bytes are written out.
// expect: 0.75 20 -1 255
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  int exponent;
  float fraction = frexp(12.0 * one, exponent);
  vec4 bytes = unpackSnorm4x8(packSnorm4x8(vec4(0.0, -2.0, 1.0, 0.0) * one));
  result = vec4(fraction, fma(ldexp(one, exponent), one, 4.0), bytes.y, packUnorm4x8(unpackUnorm4x8(0xff00u * uint(one))) >> 8);
}
