#version 450
// In std140 nothing follows an array, a matrix or a struct within its last 16 bytes. In HLSL a scalar would.
// expect: 8 20 28 71
struct Inner { float x; };
struct Tails { float list[2]; float afterList; mat2x3 m; float afterMatrix; Inner inner; float afterStruct; vec2 pair; };
layout(set = 0, binding = 0, std140) uniform Data { Tails tails[2]; } data;
layout(location = 0) out vec4 result;

void main() {
  int one = int(gl_FragCoord.x * 2.0);
  Tails first = data.tails[one - 1];
  result = vec4(first.afterList, first.afterMatrix, first.afterStruct, first.pair.y + data.tails[one].afterList);
}
