/**
 * The value of each component-wise built-in, by the type of its last operand. The packing program, constant folding and
 * the evaluator all compute with these. A bool is 0 or 1, and NaN stands for a result that the targets leave undefined.
 */

import { bitsToFloat, floatToBits, roundEven } from './bits.js';

export type Scalar = 'bool' | 'i32' | 'u32' | 'f32';
export type ScalarFunction = (first: number, second: number, third: number) => number;
export type ScalarOperation = Readonly<Partial<Record<Scalar, ScalarFunction>>>;

const { fround } = Math;

const float = (exact: ScalarFunction): ScalarOperation => ({ f32: (a, b, c) => fround(exact(a, b, c)) });
const numeric = (same: ScalarFunction): ScalarOperation => ({ f32: same, i32: same, u32: same });
const anyScalar = (same: ScalarFunction): ScalarOperation => ({ ...numeric(same), bool: same });
const bitwise = (signed: ScalarFunction): ScalarOperation => ({ i32: signed, u32: (a, b, c) => signed(a, b, c) >>> 0 });

const clamp: ScalarFunction = (x, low, high) => Math.min(Math.max(x, low), high);
const integerRemainder: ScalarFunction = (a, b) => (a % b) + 0;

function smoothstep(low: number, high: number, x: number): number {
  const t = clamp(fround(fround(x - low) / fround(high - low)), 0, 1);
  return low === high ? NaN : fround(t * t) * fround(3 - 2 * t);
}

function flooredRemainder(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder + 0;
}

export const SCALAR_OPERATIONS = {
  add: { f32: (a, b) => fround(a + b), i32: (a, b) => (a + b) | 0, u32: (a, b) => (a + b) >>> 0 },
  sub: { f32: (a, b) => fround(a - b), i32: (a, b) => (a - b) | 0, u32: (a, b) => (a - b) >>> 0 },
  mul: { f32: (a, b) => fround(a * b), i32: Math.imul, u32: (a, b) => Math.imul(a, b) >>> 0 },
  div: {
    f32: (a, b) => fround(a / b),
    i32: (a, b) => (b === 0 ? NaN : (a / b) | 0),
    u32: (a, b) => (b === 0 ? NaN : (a / b) >>> 0),
  },
  rem: {
    f32: (a, b) => fround(a - fround(b * Math.trunc(fround(a / b)))),
    i32: integerRemainder,
    u32: integerRemainder,
  },
  mod: {
    f32: (a, b) => fround(a - fround(b * Math.floor(fround(a / b)))),
    i32: flooredRemainder,
    u32: integerRemainder,
  },
  neg: { f32: (a) => -a, i32: (a) => -a | 0 },

  lt: numeric((a, b) => +(a < b)),
  le: numeric((a, b) => +(a <= b)),
  gt: numeric((a, b) => +(a > b)),
  ge: numeric((a, b) => +(a >= b)),
  eq: anyScalar((a, b) => +(a === b)),
  ne: anyScalar((a, b) => +(a !== b)),
  and: { bool: (a, b) => a & b },
  or: { bool: (a, b) => a | b },
  not: { bool: (a) => 1 - a },
  select: anyScalar((test, ifTrue, ifFalse) => (test ? ifTrue : ifFalse)),

  bitAnd: bitwise((a, b) => a & b),
  bitOr: bitwise((a, b) => a | b),
  bitXor: bitwise((a, b) => a ^ b),
  bitNot: bitwise((a) => ~a),
  shiftLeft: bitwise((a, b) => a << b),
  shiftRight: { i32: (a, b) => a >> b, u32: (a, b) => a >>> b },

  toF32: { i32: fround, u32: fround },
  toI32: { f32: (a) => (a >= -(2 ** 31) && a < 2 ** 31 ? a | 0 : NaN), u32: (a) => a | 0 },
  toU32: { f32: (a) => (a > -1 && a < 2 ** 32 ? a >>> 0 : NaN), i32: (a) => a >>> 0 },
  floatBitsToInt: { f32: (a) => floatToBits(a) | 0 },
  floatBitsToUint: { f32: floatToBits },
  intBitsToFloat: { i32: bitsToFloat },
  uintBitsToFloat: { u32: bitsToFloat },

  radians: float((a) => (a * Math.PI) / 180),
  degrees: float((a) => (a * 180) / Math.PI),
  sin: float(Math.sin),
  cos: float(Math.cos),
  tan: float(Math.tan),
  asin: float(Math.asin),
  acos: float(Math.acos),
  atan: float(Math.atan),
  atan2: float((y, x) => (x === 0 && y === 0 ? NaN : Math.atan2(y, x))),
  sinh: float(Math.sinh),
  cosh: float(Math.cosh),
  tanh: float(Math.tanh),
  asinh: float(Math.asinh),
  acosh: float(Math.acosh),
  atanh: float(Math.atanh),

  pow: float((base, power) => (base < 0 || (base === 0 && power === 0) ? NaN : base ** power)),
  exp: float(Math.exp),
  log: float(Math.log),
  exp2: float((a) => 2 ** a),
  log2: float(Math.log2),
  sqrt: float(Math.sqrt),
  inversesqrt: float((a) => 1 / Math.sqrt(a)),

  abs: { f32: Math.abs, i32: (a) => Math.abs(a) | 0 },
  sign: { f32: Math.sign, i32: Math.sign },
  floor: float(Math.floor),
  ceil: float(Math.ceil),
  trunc: float(Math.trunc),
  roundEven: float(roundEven),
  fract: float((a) => a - Math.floor(a)),
  min: numeric((a, b) => Math.min(a, b)),
  max: numeric((a, b) => Math.max(a, b)),
  clamp: numeric((x, low, high) => (low > high ? NaN : clamp(x, low, high))),
  mix: float((a, b, t) => a * (1 - t) + b * t),
  step: float((edge, x) => +(x >= edge)),
  smoothstep: float(smoothstep),
  isnan: { f32: (a) => +Number.isNaN(a) },
  isinf: { f32: (a) => +(Math.abs(a) === Infinity) },
} satisfies Record<string, ScalarOperation>;

/** An operation of a packing program. */
export type ScalarOperationName = keyof typeof SCALAR_OPERATIONS;
