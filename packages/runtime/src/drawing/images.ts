/** From the images that an app has to what a texture needs. */

import type { TextureUse } from './texture-uses.js';

/** RGBA, with rows from the top. */
export interface Texels {
  readonly width: number;
  readonly height: number;
  /** Array layers, 3D slices, or a cube's six faces in the order +X, -X, +Y, -Y, +Z, -Z, one cube after another. Default: 1. */
  readonly layers?: number | undefined;
  /** Bytes stand for 0 to 1, in the texture's colour space. Other numbers are linear, as they are. An integer texture takes whole numbers. */
  readonly data: ArrayLike<number>;
  /** The smaller mip levels. Default: the GPU makes them, except for a 3D texture. */
  readonly mipmaps?: readonly ArrayLike<number>[] | undefined;
}

/** A decoded image that a browser can upload. */
export type Picture = ImageBitmap | HTMLCanvasElement | OffscreenCanvas;

/** A list of pictures gives layers or faces. */
export type TextureImage = Texels | Picture | readonly Picture[];

export type Size = [width: number, height: number, layers: number];

type StoredData = Uint8Array | Uint16Array | Float32Array | Uint32Array | Int32Array;

export interface Upload {
  /** WebGPU's names. */
  readonly format:
    | 'rgba8unorm'
    | 'rgba8unorm-srgb'
    | 'rgba16float'
    | 'rgba32float'
    | 'depth16unorm'
    | 'rgba8uint'
    | 'rgba32uint'
    | 'rgba32sint';
  readonly size: Size;
  /** It has these, one for each layer, or else `levels`. */
  readonly pictures: readonly Picture[];
  readonly levels: readonly { readonly size: Size; readonly data: StoredData }[];
  readonly levelCount: number;
  readonly needsMipmaps: boolean;
}

const areBytes = (data: unknown): data is Uint8Array => data instanceof Uint8Array || data instanceof Uint8ClampedArray;

function formatOf(use: TextureUse, hasBytes: boolean): Upload['format'] {
  if (use.depth) return 'depth16unorm';
  if (use.sampleType === 'sint') return 'rgba32sint';
  if (use.sampleType === 'uint') return hasBytes ? 'rgba8uint' : 'rgba32uint';
  if (hasBytes) return use.colorSpace === 'srgb' ? 'rgba8unorm-srgb' : 'rgba8unorm';
  // Few phones can filter 32-bit floats.
  return use.filters ? 'rgba16float' : 'rgba32float';
}

function storedAs(format: Upload['format'], data: ArrayLike<number>): StoredData {
  if (format === 'rgba32sint') return Int32Array.from(data);
  if (format === 'rgba32uint') return Uint32Array.from(data);
  if (format.endsWith('float')) return Float32Array.from(data);
  if (format !== 'depth16unorm') return areBytes(data) ? data : Uint8Array.from(data);
  const scale = areBytes(data) ? 0x101 : 0xffff;
  return Uint16Array.from({ length: data.length / 4 }, (_, index) => Math.round(data[4 * index]! * scale));
}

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
  require(dimension !== 'cube-array' || (size[2] % 6 === 0 && width === height), 'six square faces for each cube');
  const isWhole = use.sampleType !== undefined;
  require(texels !== undefined || (!depth && !isWhole && dimension !== '3d'), 'its texels as `data`');

  const format = formatOf(use, !texels || areBytes(texels.data));
  const levels = (texels ? [texels.data, ...(texels.mipmaps ?? [])] : []).map((data, level) => {
    const levelSize = size.map((side, axis) =>
      axis < 2 || dimension === '3d' ? Math.max(side >> level, 1) : side,
    ) as Size;
    const count = levelSize[0] * levelSize[1] * levelSize[2];
    // For other textures, 16-bit words may be meant as halves or as fractions.
    const need = `${4 * count} ${isWhole ? 'whole numbers that fit its type' : 'bytes or floats'} in level ${level}`;
    require(data.length === 4 * count && (isWhole || !(data instanceof Uint16Array)), need);
    const stored = storedAs(format, data);
    require(!isWhole || stored.every((value, index) => value === data[index]), need);
    return { size: levelSize, data: stored };
  });
  const canAverage = !depth && !isWhole && dimension !== '3d' && format !== 'rgba32float' && !texels?.mipmaps;
  const levelCount =
    canAverage && use.state.mipmap !== 'none' ? 32 - Math.clz32(Math.max(width, height)) : levels.length || 1;
  return { format, size, pictures, levels, levelCount, needsMipmaps: canAverage && levelCount > 1 };
}
