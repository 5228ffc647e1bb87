precision mediump float;
uniform sampler2D floorMap;
uniform float time;
uniform vec3 deepColor;
varying vec2 at;
varying float depth;

void main() {
  vec2 shift = 0.02 * sin(8.0 * at.yx + time);
  gl_FragColor = vec4(mix(texture2D(floorMap, at + shift).rgb, deepColor, depth), 1.0);
}
