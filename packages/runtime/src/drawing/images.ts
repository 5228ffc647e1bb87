/** From the images that an app has to what a texture needs. */

import type { TextureUse } from './texture-uses.js';

/** RGBA, with rows from the top. */
export interface Texels {
  readonly width: number;
  readonly height: number;
  /** Array layers, 3D slices, or a cube's six faces in the order +X, -X, +Y, -Y, +Z, -Z. Default: 1. */
  readonly layers?: number | undefined;
  /** Bytes stand for 0 to 1, in the texture's colour space. Other numbers are linear, as they are. */
  readonly data: ArrayLike<number>;
  /** The smaller mip levels. Default: the GPU makes them, except for a 3D texture. */
  readonly mipmaps?: readonly ArrayLike<number>[] | undefined;
}

/** A decoded image that a browser can upload. */
export type Picture = ImageBitmap | HTMLCanvasElement | OffscreenCanvas;

/** A list of pictures gives layers or faces. */
export type TextureImage = Texels | Picture | readonly Picture[];

export type Size = [width: number, height: number, layers: number];

export interface Upload {
  /** WebGPU's names. */
  readonly format: 'rgba8unorm' | 'rgba8unorm-srgb' | 'rgba16float' | 'rgba32float' | 'depth16unorm';
  readonly size: Size;
  /** It has these, one for each layer, or else `levels`. */
  readonly pictures: readonly Picture[];
  readonly levels: readonly { readonly size: Size; readonly data: Uint8Array | Uint16Array | Float32Array }[];
  readonly levelCount: number;
  readonly needsMipmaps: boolean;
}

const areBytes = (data: unknown): data is Uint8Array => data instanceof Uint8Array || data instanceof Uint8ClampedArray;

export function planUpload(image: TextureImage, use: TextureUse, largestSide: number): Upload {
  const { name, dimension, depth } = use;
  const texels = 'data' in image ? image : undefined;
  const pictures = texels ? [] : ([image].flat() as Picture[]);
  const { width = 0, height = 0 } = texels ?? pictures[0] ?? {};
  const size: Size = [width, height, texels ? (texels.layers ?? 1) : pictures.length];
  const require = (holds: boolean, need: string): void => {
    if (!holds) throw new Error(`The image for ${name} is ${size.join(' by ')}, and needs ${need}.`);
  };
  require(width > 0 && Math.max(width, height) <= largestSide, `sides from 1 to this device's ${largestSide}`);
  require(pictures.every((picture) => picture.width === width && picture.height === height), 'layers of one size');
  require(dimension !== '2d' || size[2] === 1, 'one layer');
  require(dimension !== 'cube' || (size[2] === 6 && width === height), 'six square faces');
  require(texels !== undefined || (!depth && dimension !== '3d'), 'its texels as `data`');

  const isFloat = texels !== undefined && !areBytes(texels.data);
  const levels = (texels ? [texels.data, ...(texels.mipmaps ?? [])] : []).map((data, level) => {
    const levelSize = size.map((side, axis) =>
      axis < 2 || dimension === '3d' ? Math.max(side >> level, 1) : side,
    ) as Size;
    const count = levelSize[0] * levelSize[1] * levelSize[2];
    require(data.length === 4 * count &&
      !(data instanceof Uint16Array), `${4 * count} bytes or floats in level ${level}`);
    const depthAt = (_: unknown, index: number): number => Math.round(data[4 * index]! * (isFloat ? 0xffff : 0x101));
    return {
      size: levelSize,
      data: depth
        ? Uint16Array.from({ length: count }, depthAt)
        : isFloat
          ? Float32Array.from(data)
          : (data as Uint8Array),
    };
  });
  const eightBit = use.colorSpace === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm';
  // Few phones can filter 32-bit floats.
  const format = depth ? 'depth16unorm' : !isFloat ? eightBit : use.filters ? 'rgba16float' : 'rgba32float';
  const canAverage = !depth && dimension !== '3d' && format !== 'rgba32float' && !texels?.mipmaps;
  const levelCount =
    canAverage && use.state.mipmap !== 'none' ? 32 - Math.clz32(Math.max(width, height)) : levels.length || 1;
  return { format, size, pictures, levels, levelCount, needsMipmaps: canAverage && levelCount > 1 };
}
