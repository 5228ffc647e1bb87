/** The faults of a lens. */

import { checkChoice, checkValue, f32, length, param, smoothstep, vec2, vec3, type Formula } from '@mordant/dsl/public';
import type { F32, ImageReader, PostImage, Vec2, Vec3 } from '@mordant/dsl/public';
import { colorPass, type ColorPassOptions } from './color-pass.js';

/** Darkens the picture from `start` outwards, where 0 is the centre and 1 a corner. */
export function vignette(image: PostImage, options: ColorPassOptions = {}): PostImage {
  return colorPass('vignette', image, options, {
    params: { strength: param.float(0.4, { min: 0, max: 1 }), start: param.float(0.4, { min: 0, max: 0.99 }) },
    color({ inputs, params, uv }) {
      const outwards = length(uv - 0.5) * Math.SQRT2;
      return vec3(inputs.image.color.rgb * (1 - smoothstep(params.start, 1, outwards) * params.strength));
    },
  });
}

/** Red read from farther out and blue from farther in, each by `amount` of the way to the centre. */
export function splitColors(
  image: ImageReader,
  uv: Formula<Vec2>,
  amount: Formula<F32>,
  read: 'nearest' | 'sample' = 'nearest',
): Vec3 {
  const at = checkValue('`uv`', uv, vec2);
  const shift = vec2((at - 0.5) * checkValue('`amount`', amount, f32)).named('shift');
  return vec3(image[read](vec2(at + shift)).r, image.color.g, image[read](vec2(at - shift)).b);
}

/** The options of `chromaticAberration`. */
export interface ChromaticAberrationOptions extends ColorPassOptions {
  /** Shifts by parts of a pixel, which shows on a coarse screen, but keeps the pass before it from fusing. Default: false. */
  readonly smooth?: boolean;
}

/** Moves red and blue apart towards the corners of the picture, as a lens does. */
export function chromaticAberration(image: PostImage, options: ChromaticAberrationOptions = {}): PostImage {
  const smooth = checkChoice('`smooth`', options.smooth ?? false, [false, true]);
  return colorPass('chromaticAberration', image, options, {
    ownOptions: ['smooth'],
    params: { amount: param.float(0.005, { min: 0, max: 0.1 }) },
    color: ({ inputs, params, uv }) => splitColors(inputs.image, uv, params.amount, smooth ? 'sample' : 'nearest'),
  });
}
