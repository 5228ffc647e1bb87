import { srgbToLinear, type ColorSpace, type TextureDimension } from '@mordant/format';
import { isCube, SCALAR_RANGES } from '@mordant/ir';
import { EvaluationError } from '../plain-values.js';

/** Texels as users have them: RGBA, with rows from the top. */
export interface ImageData {
  readonly width: number;
  readonly height: number;
  /** Array layers, 3D slices, or each cube's six faces in the order +X, -X, +Y, -Y, +Z, -Z. Default: 1. */
  readonly layers?: number | undefined;
  /** Bytes and 16-bit words stand for 0 to 1, in the texture's colour space. Other numbers, and all in a texture of integers, are as they are. */
  readonly data: ArrayLike<number>;
  /** The smaller mip levels, in the same form. Default: each is the mean of the one before, and integers have none. */
  readonly mipmaps?: readonly ArrayLike<number>[] | undefined;
}

/** One mip level, as linear RGBA. */
export interface Level {
  readonly width: number;
  readonly height: number;
  readonly layers: number;
  readonly texels: Float32Array | Int32Array | Uint32Array;
}

export interface Image {
  readonly dimension: TextureDimension;
  readonly isInteger: boolean;
  readonly levels: readonly Level[];
}

/** A colour space, or the type of a texture's integers. */
export type Encoding = ColorSpace | 'i32' | 'u32';

export function solidImage(
  dimension: TextureDimension,
  color: readonly number[],
  encoding: Encoding = 'linear',
): Image {
  const layers = isCube(dimension) ? 6 : 1;
  return createImage(
    { width: 1, height: 1, layers, data: Array.from({ length: layers }, () => color).flat() },
    dimension,
    encoding,
  );
}

export function createImage(
  { width, height, layers = 1, data, mipmaps }: ImageData,
  dimension: TextureDimension,
  encoding: Encoding,
): Image {
  if (dimension === 'cube' && (layers !== 6 || width !== height))
    throw new EvaluationError('A cube texture needs six square faces.');
  if (dimension === 'cube-array' && (layers % 6 !== 0 || width !== height))
    throw new EvaluationError('An array of cubes needs six square faces for each cube.');
  if (dimension === '2d' && layers !== 1) throw new EvaluationError(`A 2D texture has one layer, not ${layers}.`);
  const levels = [decode({ width, height, layers }, data, encoding)];
  for (const level of mipmaps ?? []) levels.push(decode(halved(levels.at(-1)!, dimension), level, encoding));
  const isInteger = encoding === 'i32' || encoding === 'u32';
  const count =
    mipmaps || isInteger ? 0 : Math.floor(Math.log2(Math.max(width, height, dimension === '3d' ? layers : 1)));
  for (let level = 0; level < count; level++) levels.push(shrink(levels.at(-1)!, dimension));
  return { dimension, isInteger, levels };
}

type Extent = Omit<Level, 'texels'>;

const half = (size: number): number => Math.max(size >> 1, 1);

const halved = ({ width, height, layers }: Extent, dimension: TextureDimension): Extent => ({
  width: half(width),
  height: half(height),
  layers: dimension === '3d' ? half(layers) : layers,
});

function decode(extent: Extent, data: ArrayLike<number>, encoding: Encoding): Level {
  const length = extent.width * extent.height * extent.layers * 4;
  if (data.length !== length || length === 0)
    throw new EvaluationError(`An image of this size has ${length} numbers, but ${data.length} were given.`);
  if (encoding === 'i32' || encoding === 'u32') return { ...extent, texels: toIntegers(data, encoding) };
  const white =
    data instanceof Uint16Array
      ? 0xffff
      : data instanceof Uint8Array || data instanceof Uint8ClampedArray
        ? 0xff
        : undefined;
  const texels = Float32Array.from(data);
  if (white === undefined) return { ...extent, texels };
  const colors = Float32Array.from({ length: white + 1 }, (_, code) =>
    encoding === 'srgb' ? srgbToLinear(code / white) : code / white,
  );
  for (let index = 0; index < length; index++)
    texels[index] = index % 4 === 3 ? texels[index]! / white : colors[texels[index]!]!;
  return { ...extent, texels };
}

function toIntegers(data: ArrayLike<number>, scalar: 'i32' | 'u32'): Int32Array | Uint32Array {
  const texels = scalar === 'i32' ? Int32Array.from(data) : Uint32Array.from(data);
  const changed = texels.findIndex((integer, index) => integer !== data[index]);
  if (changed === -1) return texels;
  throw new EvaluationError(
    `It holds whole numbers from ${SCALAR_RANGES[scalar].join(' to ')}, and not ${data[changed]}.`,
  );
}

/** Each texel is the mean of those that fall in it, which along an odd side are sometimes three. */
function shrink(source: Level, dimension: TextureDimension): Level {
  const { width, height, layers } = halved(source, dimension);
  const texels = new Float32Array(width * height * layers * 4);
  const counts = new Uint8Array(width * height * layers);
  let from = 0;
  for (let z = 0; z < source.layers; z++) {
    for (let y = 0; y < source.height; y++) {
      const row =
        (Math.floor((z * layers) / source.layers) * height + Math.floor((y * height) / source.height)) * width;
      for (let x = 0; x < source.width; x++) {
        const to = row + Math.floor((x * width) / source.width);
        counts[to]!++;
        for (let channel = 0; channel < 4; channel++) texels[to * 4 + channel]! += source.texels[from++]!;
      }
    }
  }
  for (let index = 0; index < texels.length; index++) texels[index]! /= counts[index >> 2]!;
  return { width, height, layers, texels };
}
