/** A painted face for `examples/makeup.ts`: the bare skin, and a mask for each layer. */

import {
  abs,
  f32,
  fract,
  length,
  mix,
  saturate,
  sin,
  vec2,
  vec3,
  vec4,
  type F32,
  type Table,
  type Vec2,
  type Vec4,
} from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { inside, paint, type Paint } from './paint.js';

/** The face is symmetric, so each shape is given for its right half. */
function oval(uv: Vec2, centre: Vec2, radii: Vec2, softness: number, arch = 0): F32 {
  const offset = vec2((vec2(abs(uv.x - 0.5), uv.y) - centre) / radii);
  return inside(length(offset + vec2(0, offset.x * offset.x * arch)) - 1, softness);
}

const bowed =
  (x: number, y: number, width: number, height: number, softness: number, arch = 0): Paint<F32> =>
  (uv) =>
    oval(uv, vec2(x, y), vec2(width, height), softness, -arch);

const eye = bowed(0.16, 0.42, 0.06, 0.024, 0.1);
const aroundEye =
  (shape: Paint<F32>): Paint<F32> =>
  (uv) =>
    f32(shape(uv) * (1 - eye(uv)));
const dots: Paint<F32> = (uv) => inside(length(fract(uv * 34 + sin(uv.yx * 70) * 0.3) - 0.5) - 0.14, 0.15);

const MASKS: Readonly<Record<string, Paint<F32>>> = {
  foundation: aroundEye(bowed(0, 0.5, 0.4, 0.46, 0.3)),
  concealer: aroundEye(bowed(0.16, 0.47, 0.08, 0.03, 1)),
  contour: bowed(0.35, 0.66, 0.06, 0.14, 1.6),
  blush: bowed(0.23, 0.58, 0.09, 0.06, 1.6),
  highlighter: bowed(0, 0.5, 0.018, 0.09, 1.6),
  freckles: (uv) => f32(bowed(0.1, 0.54, 0.16, 0.04, 0.8)(uv) * dots(uv)),
  eyeshadow: aroundEye(bowed(0.17, 0.385, 0.085, 0.035, 1, 0.5)),
  shimmer: aroundEye(bowed(0.15, 0.38, 0.035, 0.015, 1.4)),
  eyeliner: aroundEye(bowed(0.165, 0.417, 0.072, 0.028, 0.1)),
  lashes: (uv) => f32(aroundEye(bowed(0.17, 0.39, 0.065, 0.012, 0.3, 1.6))(uv) * saturate(sin(uv.x * 420) * 2)),
  brows: bowed(0.17, 0.315, 0.09, 0.011, 0.4, 2),
  lipstick: (uv) =>
    saturate(bowed(0.025, 0.722, 0.075, 0.018, 0.15, 1)(uv) + bowed(0, 0.765, 0.095, 0.026, 0.15, -0.8)(uv)),
  gloss: bowed(0, 0.768, 0.045, 0.009, 1),
};

const skinAt: Paint<Vec4> = (uv) => {
  const eyeball = mix(vec3(0.85), vec3(0.05, 0.1, 0.08), bowed(0.16, 0.42, 0.022, 0.022, 0.15)(uv));
  return vec4(mix(mix(vec3(0.62, 0.36, 0.24), vec3(0.5, 0.27, 0.18), uv.y), eyeball, eye(uv)), 1);
};

export const paintFace = (side: number): Record<string, Table> => ({
  skin: paint(side, skinAt),
  ...Object.fromEntries(
    Object.entries(MASKS).map(([name, mask]) => [name, paint(side, (uv) => vec4(vec3(1), mask(uv)))]),
  ),
});

export default (): RenderOptions => ({ mesh: 'plane', textures: paintFace(512) });
