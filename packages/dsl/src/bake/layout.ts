/** The texture that a bake fills. */

import { BAKE_FORMATS, type BakeFormat, type BakeManifest, type TextureDimension } from '@mordant/format';
import { checkChoice, checkInteger } from '../declarations.js';
import { fail } from '../errors.js';
import * as textures from '../texture.js';
import type { TextureOptions } from '../texture.js';

export interface BakedTextures {
  '2d': textures.Texture2d;
  '2d-array': textures.Texture2dArray;
  '3d': textures.Texture3d;
  cube: textures.TextureCube;
  /** It cannot be baked. */
  'cube-array': never;
}

export interface BakeLayout<D extends TextureDimension = TextureDimension> {
  /** Default: `2d`. */
  readonly dimension?: D | undefined;
  readonly width: number;
  /** Default: the width. */
  readonly height?: number | undefined;
  /** The number of layers of an array, or of slices of a 3D texture. */
  readonly layers?: number | undefined;
  /** Default: `rgba16float`, which clamps nothing. `rgba8unorm-srgb` suits painted colour. */
  readonly format?: BakeFormat | undefined;
  /** `computed` runs `texel` for each level. Default: `averaged`, but `none` for a 3D texture. */
  readonly mipmaps?: BakeManifest['mipmaps'] | undefined;
}

export const LAYOUT_OPTIONS = ['dimension', 'width', 'height', 'layers', 'format', 'mipmaps'];

const MAX_SIDE = 4096;

/** GL ES 3.0 promises no more layers than this, and no longer side to a 3D texture. */
const MAX_DEPTH = 256;

export function resolveLayout(given: BakeLayout): BakeManifest {
  const dimension = checkChoice('`dimension`', given.dimension ?? '2d', ['2d', '2d-array', '3d', 'cube'] as const);
  const longest = dimension === '3d' ? MAX_DEPTH : MAX_SIDE;
  const width = checkInteger('`width`', given.width, 1, longest);
  const height = checkInteger('`height`', given.height ?? width, 1, longest);
  if (dimension === 'cube' && height !== width) fail('bad-option', "A cube's faces are square.", 'Remove `height`.');
  const mipmaps = dimension === '3d' ? (['none'] as const) : (['averaged', 'computed', 'none'] as const);
  return {
    dimension,
    width,
    height,
    layers: countLayers(dimension, given.layers),
    format: checkChoice('`format`', given.format ?? 'rgba16float', BAKE_FORMATS),
    mipmaps: checkChoice(`\`mipmaps\` of a ${dimension} bake`, given.mipmaps ?? mipmaps[0], mipmaps),
  };
}

function countLayers(dimension: TextureDimension, layers: number | undefined): number {
  if (dimension === '2d-array' || dimension === '3d') return checkInteger('`layers`', layers!, 1, MAX_DEPTH);
  if (layers !== undefined)
    fail('bad-option', `A ${dimension} bake has no \`layers\`.`, "Remove it, or make `dimension` '2d-array' or '3d'.");
  return dimension === 'cube' ? 6 : 1;
}

const DECLARATIONS = {
  '2d': textures.texture2d,
  '2d-array': textures.texture2dArray,
  '3d': textures.texture3d,
  cube: textures.textureCube,
};

export const declareResult = (
  name: string,
  { dimension, format, mipmaps }: BakeManifest,
  options: Omit<TextureOptions, 'colorSpace'>,
): BakedTextures[TextureDimension] =>
  DECLARATIONS[dimension as keyof typeof DECLARATIONS](name, {
    ...(mipmaps === 'none' && { mipmap: 'none' }),
    ...options,
    colorSpace: format === 'rgba8unorm-srgb' ? 'srgb' : 'linear',
  });
