import { f32, fullscreen, param, vec2, vec4 } from 'mordant';
import { glsl } from 'mordant/import';

const waves = glsl`
  uniform float time;

  float ripple(vec2 point, out vec2 slope) {
    float phase = 40.0 * length(point) - time;
    slope = normalize(point) * cos(phase);
    return sin(phase);
  }
`;

const ripple = waves.fn('ripple', { params: { point: vec2, time: f32 }, outputs: { slope: vec2 }, returns: f32 });

export default fullscreen('ripples', {
  params: { time: param.float(0) },
  fragment({ params, uv }) {
    const { returned, slope } = ripple({ point: uv + 0.5, time: params.time });
    return vec4(slope, returned, 1) * 0.5 + 0.5;
  },
});
