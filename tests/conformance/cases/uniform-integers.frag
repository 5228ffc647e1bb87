#version 450
// Integers and bools in a block are read as their bits.
// expect: 0 1 1 1
layout(set = 0, binding = 0, std140) uniform Data { bool off; bool on; int bits; uvec2 list[2]; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  result = vec4(data.off, data.on, data.bits == floatBitsToInt(2.0), data.list[int(one)].y == floatBitsToUint(9.0));
}
