/** Interval arithmetic on real numbers. The optimiser adds room for rounding, and the lints add what is known of zero. */

import type { BuiltinName } from './builtins/table.js';

export type Range = readonly [min: number, max: number];

export const isWithin = ([min, max]: Range, [lowest, highest]: Range): boolean => min >= lowest && max <= highest;

export function spanOf(numbers: readonly number[]): Range {
  let min = Infinity;
  let max = -Infinity;
  for (const number of numbers) {
    min = Math.min(min, number);
    max = Math.max(max, number);
  }
  return [min, max];
}

export const unionOf = (ranges: readonly Range[]): Range =>
  ranges.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])], [Infinity, -Infinity]);

/** The least and the greatest absolute value. */
export const sizesOf = ([min, max]: Range): Range => [Math.max(min, -max, 0), Math.max(-min, max)];

/** An infinite bound is never reached, so zero times it is zero. */
const corners = (a: Range, b: Range, combine: (x: number, y: number) => number): Range =>
  spanOf([combine(a[0], b[0]) || 0, combine(a[0], b[1]) || 0, combine(a[1], b[0]) || 0, combine(a[1], b[1]) || 0]);

const product = (a: Range, b: Range): Range => corners(a, b, (x, y) => x * y);

function quotient(a: Range, [min, max]: Range): Range {
  if (min < 0 && max > 0) return product(a, [-Infinity, Infinity]);
  // A bound of zero takes the sign of the side from which it is approached.
  return corners(a, min >= 0 ? [Math.abs(min), max] : [min, -Math.abs(max)], (x, y) => x / y);
}

const least = (a: Range, b: Range): Range => [Math.min(a[0], b[0]), Math.min(a[1], b[1])];
const greatest = (a: Range, b: Range): Range => [Math.max(a[0], b[0]), Math.max(a[1], b[1])];
const positivePart = (a: Range): Range => greatest(a, [0, 0]);

const rising =
  (curve: (x: number) => number) =>
  ([min, max]: Range): Range => [curve(min), curve(max)];

const always = (min: number, max: number) => (): Range => [min, max];
const root = (a: Range): Range => rising(Math.sqrt)(positivePart(a));

export type RangeRule = (a: Range, b: Range, c: Range) => Range;

/** For the built-ins that treat each component alone. A rule bounds the results of the operands in the domain only. */
export const RANGE_RULES = {
  add: (a: Range, b: Range): Range => [a[0] + b[0], a[1] + b[1]],
  sub: (a: Range, b: Range): Range => [a[0] - b[1], a[1] - b[0]],
  mul: product,
  div: quotient,
  neg: (a: Range): Range => [-a[1], -a[0]],
  abs: sizesOf,
  min: least,
  max: greatest,
  clamp: (a, low, high) => least(greatest(a, low), high),
  select: (_, a, b) => unionOf([a, b]),
  sqrt: root,
  inversesqrt: (a) => quotient([1, 1], root(a)),
  pow: (base, exponent) => corners(positivePart(base), exponent, Math.pow),
  exp: rising(Math.exp),
  exp2: rising((x) => 2 ** x),
  log: (a) => rising(Math.log)(positivePart(a)),
  log2: (a) => rising(Math.log2)(positivePart(a)),
  floor: rising(Math.floor),
  ceil: rising(Math.ceil),
  trunc: rising(Math.trunc),
  roundEven: (a: Range): Range => [Math.floor(a[0]), Math.ceil(a[1])],
  toI32: rising(Math.trunc),
  toU32: (a) => (a[0] >= 0 ? rising(Math.trunc)(a) : [0, Infinity]),
  toF32: (a) => a,
  radians: rising((x) => (x * Math.PI) / 180),
  degrees: rising((x) => (x * 180) / Math.PI),
  sign: rising(Math.sign),
  tanh: rising(Math.tanh),
  atan: rising(Math.atan),
  atan2: always(-Math.PI, Math.PI),
  asin: always(-Math.PI / 2, Math.PI / 2),
  acos: always(0, Math.PI),
  cosh: always(1, Infinity),
  sin: always(-1, 1),
  cos: always(-1, 1),
  fract: always(0, 1),
  step: always(0, 1),
  smoothstep: always(0, 1),
  fwidth: always(0, Infinity),
  mod: (_, b) => unionOf([b, [0, 0]]),
  rem: (a, b) => [a[0] < 0 ? -sizesOf(b)[1] : 0, sizesOf(b)[1]],
  bitAnd: (a, b) =>
    a[0] >= 0 || b[0] >= 0
      ? [0, Math.min(a[0] >= 0 ? a[1] : Infinity, b[0] >= 0 ? b[1] : Infinity)]
      : [-Infinity, Infinity],
} satisfies Partial<Record<BuiltinName, RangeRule>>;
