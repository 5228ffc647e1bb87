/** Long, wavy hair from behind, with dyed ends. */

import {
  cos,
  f32,
  mix,
  normalize,
  saturate,
  smoothstep,
  vec2,
  vec3,
  vec4,
  type F32,
  type Shader,
  type Vec2,
} from 'mordant';
import { meshOf, type RenderOptions } from 'mordant/compiler';
import { fractalNoise, valueNoise } from 'mordant/materials';
import { paint, paintMasks } from './paint.js';

function shape(u: number, v: number): [number, number, number] {
  const crown = Math.min(v / 0.42, 1) * (Math.PI / 2);
  const fall = Math.max(v - 0.42, 0) / 0.58;
  const longitude = (u - 0.5) * 2 * Math.PI;
  const radius =
    0.62 * Math.sin(crown) + 0.07 * fall * Math.sin(11 * fall + 1.2 * Math.sin(3 * longitude)) + 0.04 * fall;
  return [radius * Math.sin(longitude), 0.36 + 0.62 * Math.cos(crown) - 1.3 * fall, radius * Math.cos(longitude)];
}

/** Strands wander from side to side as they fall. */
const [WAVES, WANDER] = [14, 0.006];
const acrossStrands = (uv: Vec2): F32 => f32(uv.x + cos(uv.y * WAVES - Math.PI / 2) * WANDER);

const strands = (uv: Vec2, count: number, seed: number): F32 =>
  fractalNoise(vec2(acrossStrands(uv) * count, uv.y * 1.5 + seed), {
    period: [count, 64],
    octaves: 3,
    noise: valueNoise,
  });

export default function wig(
  shader: Shader,
  size = 512,
): Pick<RenderOptions, 'textures'> & { mesh: ReturnType<typeof meshOf> } {
  const textures = {
    ...paintMasks(size / 2, shader, {
      dye0: () => f32(1),
      dye1: (uv) => smoothstep(0.6, 0.9, uv.y + (strands(uv, 32, 9) - 0.5) * 0.3),
      dyeGradient: () => f32(1),
    }),
    strands: paint(size, (uv) => {
      const length = mix(0.78, 1.02, strands(uv, 64, 5));
      return vec4(vec3(mix(0.25, 1, strands(uv, 96, 0))), saturate((length - uv.y) * 12));
    }),
    shift: paint(size, (uv) => vec4(vec3(strands(uv, 96, 3)), 1)),
    combing: paint(64, (uv) => vec4(normalize(vec2(cos(uv.y * WAVES) * (-2 * WAVES * WANDER), -1)) * 0.5 + 0.5, 0, 1)),
  };
  return { mesh: meshOf(shape, 96, 64, 0.01), textures };
}
