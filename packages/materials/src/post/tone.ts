/** From the scene's light to the colours of the screen. */

import { checkChoice, max, mix, param, saturate, vec3 } from '@mordant/dsl/public';
import type { PostImage, Texture3d, Vec3 } from '@mordant/dsl/public';
import { linearToSrgb, luminance } from '../functions/color.js';
import { toneMap, type ToneMapping } from '../functions/tone-mapping.js';
import { colorPass, type ColorPassOptions } from './color-pass.js';

/** The options of `toneMapping`. */
export interface ToneMappingOptions extends ColorPassOptions {
  /** Default: `aces`. */
  readonly curve?: ToneMapping;
  /** `linear` is for a target that encodes by itself. Default: `srgb`, which suits a canvas. */
  readonly output?: 'srgb' | 'linear';
}

/** A post pass from the scene's linear light to the colours of the screen. */
export function toneMapping(image: PostImage, options: ToneMappingOptions = {}): PostImage {
  const curve = toneMap[checkChoice('`curve`', options.curve ?? 'aces', Object.keys(toneMap) as ToneMapping[])];
  const encoding = checkChoice('`output`', options.output ?? 'srgb', ['srgb', 'linear'] as const);
  return colorPass('toneMapping', image, options, {
    ownOptions: ['curve', 'output'],
    colorSpace: encoding,
    params: { exposure: param.float(1, { min: 0 }) },
    color({ inputs, params }) {
      const color = curve(inputs.image.color.rgb * params.exposure);
      return encoding === 'srgb' ? linearToSrgb({ color }) : color;
    },
  });
}

/** The options of `grading`. */
export interface GradingOptions extends ColorPassOptions {
  /** Comes last: a 3D texture with red across, green down and blue in depth, or any function of the colour. */
  readonly look?: Texture3d | ((color: Vec3) => Vec3);
}

/** 0 and 1 fall on the centres of the first and last texels. */
function lookUp(table: Texture3d, color: Vec3): Vec3 {
  checkChoice('The dimension of `look`', table.dimension, ['3d']);
  const size = max(vec3(table.size()), 1);
  return table.sampleLevel((color * (size - 1) + 0.5) / size, 0).rgb;
}

/** A post pass that grades colour from 0 to 1, so it comes after tone mapping. Its defaults change nothing. */
export function grading(image: PostImage, options: GradingOptions = {}): PostImage {
  const { look } = options;
  return colorPass('grading', image, options, {
    ownOptions: ['look'],
    params: {
      lift: param.vec3([0, 0, 0], { min: -1, max: 1 }),
      gain: param.vec3([1, 1, 1], { min: 0 }),
      contrast: param.float(1, { min: 0 }),
      saturation: param.float(1, { min: 0 }),
    },
    color({ inputs, params }) {
      const balanced = mix(params.lift, params.gain, inputs.image.color.rgb);
      const contrasted = mix(vec3(0.5), balanced, params.contrast);
      const color = saturate(mix(vec3(luminance(contrasted)), contrasted, params.saturation));
      if (look === undefined) return color;
      return typeof look === 'function' ? look(color) : lookUp(look, color);
    },
  });
}
