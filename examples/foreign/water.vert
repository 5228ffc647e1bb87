attribute vec2 position;
attribute float height;
uniform mat4 transform;
varying float depth;
varying vec2 at;

void main() {
  at = position;
  depth = 1.0 - height;
  gl_Position = transform * vec4(position, height, 1.0);
}
