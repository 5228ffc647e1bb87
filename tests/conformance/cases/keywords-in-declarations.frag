#version 450
// Types, members, functions and blocks may also have other targets' words for names.
// expect: 0 4 5 2
layout(set = 0, binding = 0, std140) uniform metal { float thread; vec4 f32; } var;
layout(location = 0) out vec4 result;

struct float4 { float ref; };

float select(float let, float half4) { return let + half4; }

void main() {
  float one = gl_FragCoord.x * 2.0;
  float4 self = float4(var.f32.y);
  result = vec4(var.thread, var.f32.x, self.ref, select(one, 1.0));
}
