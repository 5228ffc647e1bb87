/** Built-ins that treat each component alone. NaN stands for a result that the targets leave undefined. */

import { SCALARS, vectorType, type Scalar } from '../types.js';
import { bitsToFloat, floatToBits, roundEven } from './bits.js';
import { ALL_SIZES, uniformOverloads, type Builtin, type CostClass, type ScalarFunction } from './definition.js';

type Scalars = NonNullable<Builtin['scalars']>;

const { fround } = Math;

function each(arity: number, cost: CostClass, scalars: Scalars, result?: Scalar): Builtin {
  const taken = SCALARS.filter((scalar) => scalar in scalars);
  return { overloads: uniformOverloads(taken, arity, result), cost, scalars };
}

const float = (arity: number, cost: CostClass, exact: ScalarFunction): Builtin =>
  each(arity, cost, { f32: (a, b, c) => fround(exact(a, b, c)) });

const numeric = (arity: number, same: ScalarFunction, result?: Scalar): Builtin =>
  each(arity, 'simple', { f32: same, i32: same, u32: same }, result);

const equality = (same: ScalarFunction): Builtin =>
  each(2, 'simple', { f32: same, i32: same, u32: same, bool: same }, 'bool');

const bitwise = (arity: number, signed: ScalarFunction): Builtin =>
  each(arity, 'simple', { i32: signed, u32: (a, b, c) => signed(a, b, c) >>> 0 });

const derivative = (): Builtin => ({ ...each(1, 'simple', { f32: () => 0 }), derivative: true });

const clamp: ScalarFunction = (x, low, high) => Math.min(Math.max(x, low), high);
const choose: ScalarFunction = (test, ifTrue, ifFalse) => (test ? ifTrue : ifFalse);
const integerRemainder: ScalarFunction = (a, b) => (a % b) + 0;

function smoothstep(low: number, high: number, x: number): number {
  const t = clamp((x - low) / (high - low), 0, 1);
  return low === high ? NaN : t * t * (3 - 2 * t);
}

function flooredRemainder(a: number, b: number): number {
  const remainder = a % b;
  return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder + 0;
}

export const COMPONENTWISE = {
  add: each(2, 'simple', { f32: (a, b) => fround(a + b), i32: (a, b) => (a + b) | 0, u32: (a, b) => (a + b) >>> 0 }),
  sub: each(2, 'simple', { f32: (a, b) => fround(a - b), i32: (a, b) => (a - b) | 0, u32: (a, b) => (a - b) >>> 0 }),
  mul: each(2, 'simple', { f32: (a, b) => fround(a * b), i32: Math.imul, u32: (a, b) => Math.imul(a, b) >>> 0 }),
  div: each(2, 'transcendental', {
    f32: (a, b) => fround(a / b),
    i32: (a, b) => (b === 0 ? NaN : (a / b) | 0),
    u32: (a, b) => (b === 0 ? NaN : (a / b) >>> 0),
  }),
  rem: each(2, 'compound', {
    f32: (a, b) => fround(a - fround(b * Math.trunc(fround(a / b)))),
    i32: integerRemainder,
    u32: integerRemainder,
  }),
  mod: each(2, 'compound', {
    f32: (a, b) => fround(a - fround(b * Math.floor(fround(a / b)))),
    i32: flooredRemainder,
    u32: integerRemainder,
  }),
  neg: each(1, 'move', { f32: (a) => -a, i32: (a) => -a | 0 }),

  lt: numeric(2, (a, b) => +(a < b), 'bool'),
  le: numeric(2, (a, b) => +(a <= b), 'bool'),
  gt: numeric(2, (a, b) => +(a > b), 'bool'),
  ge: numeric(2, (a, b) => +(a >= b), 'bool'),
  eq: equality((a, b) => +(a === b)),
  ne: equality((a, b) => +(a !== b)),
  and: each(2, 'simple', { bool: (a, b) => a & b }),
  or: each(2, 'simple', { bool: (a, b) => a | b }),
  not: each(1, 'simple', { bool: (a) => 1 - a }),
  select: {
    overloads: SCALARS.flatMap((scalar) =>
      ALL_SIZES.map((size) => {
        const arm = vectorType(scalar, size);
        return { parameters: [vectorType('bool', size), arm, arm], result: arm };
      }),
    ),
    cost: 'simple',
    scalars: { f32: choose, i32: choose, u32: choose, bool: choose },
  },

  bitAnd: bitwise(2, (a, b) => a & b),
  bitOr: bitwise(2, (a, b) => a | b),
  bitXor: bitwise(2, (a, b) => a ^ b),
  bitNot: bitwise(1, (a) => ~a),
  shiftLeft: bitwise(2, (a, b) => a << b),
  shiftRight: each(2, 'simple', { i32: (a, b) => a >> b, u32: (a, b) => a >>> b }),

  toF32: each(1, 'simple', { i32: fround, u32: fround }, 'f32'),
  toI32: each(1, 'simple', { f32: (a) => (a >= -(2 ** 31) && a < 2 ** 31 ? a | 0 : NaN), u32: (a) => a | 0 }, 'i32'),
  toU32: each(1, 'simple', { f32: (a) => (a > -1 && a < 2 ** 32 ? a >>> 0 : NaN), i32: (a) => a >>> 0 }, 'u32'),
  floatBitsToInt: each(1, 'move', { f32: (a) => floatToBits(a) | 0 }, 'i32'),
  floatBitsToUint: each(1, 'move', { f32: floatToBits }, 'u32'),
  intBitsToFloat: each(1, 'move', { i32: bitsToFloat }, 'f32'),
  uintBitsToFloat: each(1, 'move', { u32: bitsToFloat }, 'f32'),

  radians: float(1, 'simple', (a) => (a * Math.PI) / 180),
  degrees: float(1, 'simple', (a) => (a * 180) / Math.PI),
  sin: float(1, 'transcendental', Math.sin),
  cos: float(1, 'transcendental', Math.cos),
  tan: float(1, 'compound', Math.tan),
  asin: float(1, 'compound', Math.asin),
  acos: float(1, 'compound', Math.acos),
  atan: float(1, 'compound', Math.atan),
  atan2: float(2, 'compound', (y, x) => (x === 0 && y === 0 ? NaN : Math.atan2(y, x))),
  sinh: float(1, 'compound', Math.sinh),
  cosh: float(1, 'compound', Math.cosh),
  tanh: float(1, 'compound', Math.tanh),
  asinh: float(1, 'compound', Math.asinh),
  acosh: float(1, 'compound', Math.acosh),
  atanh: float(1, 'compound', Math.atanh),

  pow: float(2, 'compound', (base, power) => (base < 0 || (base === 0 && power <= 0) ? NaN : base ** power)),
  exp: float(1, 'transcendental', Math.exp),
  log: float(1, 'transcendental', Math.log),
  exp2: float(1, 'transcendental', (a) => 2 ** a),
  log2: float(1, 'transcendental', Math.log2),
  sqrt: float(1, 'transcendental', Math.sqrt),
  inversesqrt: float(1, 'transcendental', (a) => 1 / Math.sqrt(a)),

  abs: each(1, 'move', { f32: Math.abs, i32: (a) => Math.abs(a) | 0 }),
  sign: each(1, 'simple', { f32: Math.sign, i32: Math.sign }),
  floor: float(1, 'simple', Math.floor),
  ceil: float(1, 'simple', Math.ceil),
  trunc: float(1, 'simple', Math.trunc),
  roundEven: float(1, 'simple', roundEven),
  fract: float(1, 'simple', (a) => a - Math.floor(a)),
  min: numeric(2, (a, b) => Math.min(a, b)),
  max: numeric(2, (a, b) => Math.max(a, b)),
  clamp: numeric(3, (x, low, high) => (low > high ? NaN : clamp(x, low, high))),
  mix: float(3, 'simple', (a, b, t) => a * (1 - t) + b * t),
  step: float(2, 'simple', (edge, x) => +(x >= edge)),
  smoothstep: float(3, 'compound', smoothstep),
  isnan: each(1, 'simple', { f32: (a) => +Number.isNaN(a) }, 'bool'),
  isinf: each(1, 'simple', { f32: (a) => +(Math.abs(a) === Infinity) }, 'bool'),

  dFdx: derivative(),
  dFdy: derivative(),
  fwidth: derivative(),
} satisfies Record<string, Builtin>;

export type ComponentwiseName = keyof typeof COMPONENTWISE;
