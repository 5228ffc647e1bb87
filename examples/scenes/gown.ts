/** A gown with a bodice, a skirt, a sash and a hem, for `mordant render --scene`. */

import {
  abs,
  atan,
  cos,
  f32,
  fract,
  length,
  max,
  mix,
  pow,
  sin,
  smoothstep,
  vec2,
  vec3,
  vec4,
  type F32,
  type Shader,
  type Vec2,
} from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { fractalNoise, gradientNoise, valueNoise } from 'mordant/materials';
import { inside, paint, paintMasks, paintNormals } from './paint.js';

const SIZE = 256;

const band =
  (from: number, to: number) =>
  (uv: Vec2): F32 =>
    inside(abs(uv.y - (from + to) / 2) - (to - from) / 2, 1 / SIZE);

const [bodice, skirt, hem] = [band(-1, 0.26), band(0.33, 0.86), band(0.88, 2)];
const trim = (uv: Vec2): F32 => f32(band(0.26, 0.33)(uv) + band(0.86, 0.88)(uv));

const inCell = (uv: Vec2, across: number, down: number): Vec2 => vec2(fract(uv * vec2(across, down)) - 0.5);

function flower(point: Vec2): F32 {
  const petals = cos(atan(point.y, point.x) * 6) * 0.1 + 0.3;
  return inside(length(point) - petals, 0.06);
}

function diamonds(uv: Vec2): F32 {
  const { x, y } = abs(inCell(vec2(uv - vec2(0, 0.89)), 24, 10));
  return f32(inside(x + y - 0.34, 0.1) * hem(uv));
}

const weave = (uv: Vec2): F32 => valueNoise(uv * vec2(64, 256), { period: [64, 256] });

const MASKS = {
  dye0: bodice,
  dye1: skirt,
  dye2: trim,
  dye3: hem,
  dyeGradient: () => f32(1),
  silk: (uv: Vec2) => f32(skirt(uv) + trim(uv)),
  glow: diamonds,
  flow: (uv: Vec2) => f32(smoothstep(0.45, 0.86, uv.y) * skirt(uv)),
  sway: (uv: Vec2) => pow(smoothstep(0.3, 1, uv.y), 1.5),
};

export default function gown(shader: Shader): Pick<RenderOptions, 'mesh' | 'textures'> {
  const flowers = (uv: Vec2): F32 => flower(inCell(uv, 12, 7));
  const textures = {
    ...paintMasks(2 * SIZE, shader, MASKS),
    baseColor: paint(SIZE, (uv) => vec4(vec3(weave(uv) * 0.08 + 0.84), 1)),
    normal: paintNormals(SIZE, (uv) => fractalNoise(uv * vec2(24, 7), { period: [24, 7], octaves: 2 }) * 0.006),
    orm: [1, 0.8, 0, 1],
    print: paint(SIZE, (uv) => {
      const ground = mix(vec3(0.02, 0.1, 0.3), vec3(0.02, 0.3, 0.3), gradientNoise(uv * 6, { period: 6 }));
      return vec4(mix(ground, vec3(0.95, 0.62, 0.2), max(flowers(uv), trim(uv))), 1);
    }),
    gilding: paint(SIZE, (uv) => mix(vec4(1, 0.8, 0, 1), vec4(1, 0.35, 1, 1), max(flowers(uv), trim(uv)))),
    lace: paint(2 * SIZE, (uv) =>
      vec4(mix(vec3(0.9, 0.8, 0.7), vec3(0.8, 0.3, 0.4), uv.y), max(flower(inCell(uv, 20, 12)), 1 - skirt(uv))),
    ),
    flowPattern: paint(SIZE / 2, (uv) => {
      const vein = abs(gradientNoise(uv * vec2(5, 2), { period: [5, 2] }) - 0.5);
      return vec4(vec3(pow(1 - smoothstep(0, 0.06, vein), 3)), 1);
    }),
    quilting: paintNormals(32, (uv) => sin(uv.x * Math.PI) * sin(uv.y * Math.PI) * 0.2),
    stripes: paint(64, (uv) =>
      vec4(1, 0.6, 0.15, pow(sin(uv.x * (12 * Math.PI)) * sin(uv.x * (12 * Math.PI)), 3) * (1 - uv.y)),
    ),
  };
  return { mesh: 'cloth', textures };
}
