#version 450
// A struct starts and ends on 16 bytes, also in an array and when it is copied whole.
// expect: 4 8 18 25
struct Small { float x; };
struct Light { vec3 color; Small inner; mat2 m; };
layout(set = 0, binding = 0, std140) uniform Data { float first; Small small; float after; Light lights[2]; } data;
layout(location = 0) out vec4 result;

void main() {
  float one = gl_FragCoord.x * 2.0;
  Light light = data.lights[int(one) - 1];
  result = vec4(data.small.x, data.after, light.inner.x + 2.0, light.m[1][1]);
}
