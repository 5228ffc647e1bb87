/** The bytes of each storage format, from and to RGBA. */

import { floatToHalfBits, halfBitsToFloat } from '@mordant/format';
import type { StorageFormat } from 'mordant/runtime';

/** RGBA, as a shader sees it. */
export type Texels = Float32Array | Int32Array | Uint32Array;

interface Codec {
  readonly Cells:
    | Uint8ArrayConstructor
    | Int8ArrayConstructor
    | Uint16ArrayConstructor
    | Int16ArrayConstructor
    | Uint32ArrayConstructor
    | Int32ArrayConstructor
    | Float32ArrayConstructor;
  readonly encode?: (value: number) => number;
  readonly decode?: (code: number) => number;
}

const normalised = (steps: number): Omit<Codec, 'Cells'> => ({
  encode: (value) => Math.round(value * steps),
  decode: (code) => Math.max(code / steps, -1),
});

const CODECS: Record<StorageFormat, Codec> = {
  rgba8unorm: { Cells: Uint8Array, ...normalised(255) },
  rgba8snorm: { Cells: Int8Array, ...normalised(127) },
  rgba16float: { Cells: Uint16Array, encode: floatToHalfBits, decode: halfBitsToFloat },
  rgba32float: { Cells: Float32Array },
  r32float: { Cells: Float32Array },
  r32uint: { Cells: Uint32Array },
  r32sint: { Cells: Int32Array },
  rgba8uint: { Cells: Uint8Array },
  rgba8sint: { Cells: Int8Array },
  rgba16uint: { Cells: Uint16Array },
  rgba16sint: { Cells: Int16Array },
  rgba32uint: { Cells: Uint32Array },
  rgba32sint: { Cells: Int32Array },
};

export const channelsOf = (format: StorageFormat): number => (format.startsWith('rgba') ? 4 : 1);

export const texelBytes = (format: StorageFormat): number =>
  channelsOf(format) * CODECS[format].Cells.BYTES_PER_ELEMENT;

export const texelArrayOf = (
  format: StorageFormat,
): Uint32ArrayConstructor | Int32ArrayConstructor | Float32ArrayConstructor =>
  format.endsWith('uint') ? Uint32Array : format.endsWith('sint') ? Int32Array : Float32Array;

export function encodeTexels(texels: ArrayLike<number>, format: StorageFormat): Uint8Array {
  const { Cells, encode = (value) => value } = CODECS[format];
  const kept = Array.from(texels).filter((_, index) => index % 4 < channelsOf(format));
  return new Uint8Array(new Cells(kept.map((value) => encode(value))).buffer);
}

export function decodeTexels(bytes: Uint8Array, format: StorageFormat): Texels {
  const { Cells, decode = (code) => code } = CODECS[format];
  const values = Array.from(new Cells(Uint8Array.from(bytes).buffer), (code) => decode(code));
  return new (texelArrayOf(format))(channelsOf(format) === 4 ? values : values.flatMap((red) => [red, 0, 0, 1]));
}
