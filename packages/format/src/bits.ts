/** Bit patterns of floats, and rounding that JavaScript lacks. */

const floats = new Float32Array(1);
const words = new Uint32Array(floats.buffer);

export function floatToBits(value: number): number {
  floats[0] = value;
  return words[0]!;
}

export function bitsToFloat(bits: number): number {
  words[0] = bits;
  return floats[0]!;
}

export function roundEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest;
}

const HALF_INFINITY = 0x7c00;

export function floatToHalfBits(value: number): number {
  const sign = (floatToBits(value) >>> 16) & 0x8000;
  if (Number.isNaN(value)) return 0x7e00;
  // Subnormal halves share the smallest exponent. A mantissa that rounds up carries into the exponent by itself.
  const exponent = Math.max(((floatToBits(value) >>> 23) & 0xff) - 127, -14);
  const mantissa = roundEven(Math.abs(value) * 2 ** (10 - exponent));
  return sign | Math.min((exponent + 14) * 1024 + mantissa, HALF_INFINITY);
}

export function halfBitsToFloat(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 0x1f;
  const mantissa = bits & 0x3ff;
  if (exponent === 0x1f) return mantissa === 0 ? sign * Infinity : NaN;
  return sign * (exponent === 0 ? mantissa : mantissa + 1024) * 2 ** (Math.max(exponent, 1) - 25);
}
