/** What a bundle says of a bake, beside its passes and its kernel. */

import type { TextureDimension } from './texture-types.js';

/** By WebGPU's names. Each can be drawn into and filtered, and all but the sRGB one can be a kernel's target. */
export const BAKE_FORMATS = ['rgba8unorm', 'rgba8unorm-srgb', 'rgba16float'] as const;

/** The format of a baked texture, by WebGPU's name. */
export type BakeFormat = (typeof BAKE_FORMATS)[number];

/** The block through which a host tells a bake the `layer` and the `level` that it is filling. */
export const BAKE_SLICE = 'BakeSlice';

/** The texture that a bake fills. */
export interface BakeManifest {
  readonly dimension: TextureDimension;
  readonly width: number;
  readonly height: number;
  /** Array layers, 3D slices, or a cube's six faces. */
  readonly layers: number;
  readonly format: BakeFormat;
  /** The host makes `averaged` levels from the first. For `computed` ones it runs the bake again. */
  readonly mipmaps: 'none' | 'averaged' | 'computed';
}

export const levelCountOf = ({ width, height, mipmaps }: BakeManifest): number =>
  mipmaps === 'none' ? 1 : 32 - Math.clz32(Math.max(width, height));

export interface BakeLevel {
  readonly level: number;
  readonly width: number;
  readonly height: number;
}

export const levelsOf = (bake: BakeManifest): BakeLevel[] =>
  Array.from({ length: levelCountOf(bake) }, (_, level) => ({
    level,
    width: Math.max(bake.width >> level, 1),
    height: Math.max(bake.height >> level, 1),
  }));

/** The mip levels that the bake's own code fills. */
export const computedLevelsOf = (bake: BakeManifest): BakeLevel[] =>
  levelsOf(bake).slice(0, bake.mipmaps === 'computed' ? undefined : 1);

export const bytesPerTexelOf = (format: BakeFormat): number => (format === 'rgba16float' ? 8 : 4);
