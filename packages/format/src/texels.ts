import type { BakeFormat } from './bake.js';
import { floatToHalfBits } from './bits.js';

export const linearToSrgb = (linear: number): number =>
  linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055;

/** Linear RGBA as a texture of this format stores it: bytes, or the bits of half floats. */
export function encodeTexels(linear: ArrayLike<number>, format: BakeFormat): Uint8ClampedArray | Uint16Array {
  if (format === 'rgba16float') return Uint16Array.from(linear, floatToHalfBits);
  const isEncoded = (index: number): boolean => format === 'rgba8unorm-srgb' && index % 4 !== 3;
  return Uint8ClampedArray.from(linear, (value, index) => 255 * (isEncoded(index) ? linearToSrgb(value) : value));
}
