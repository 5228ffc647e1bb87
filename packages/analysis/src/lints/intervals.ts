/** Arithmetic on what is known of one scalar. It ignores rounding, which suits a lint and would not suit the optimiser. */

import { spanOf, type BuiltinName } from '@mordant/ir';

export interface Interval {
  readonly min: number;
  readonly max: number;
  /** Known, or trusted, not to be zero, even if zero lies between the bounds. */
  readonly isNonZero: boolean;
}

export const between = (min: number, max: number, isNonZero = false): Interval => ({
  min,
  max,
  isNonZero: isNonZero || min > 0 || max < 0,
});

export const ANYTHING = between(-Infinity, Infinity);

export const hull = (a: Interval, b: Interval): Interval =>
  between(Math.min(a.min, b.min), Math.max(a.max, b.max), a.isNonZero && b.isNonZero);

export const overlap = (a: Interval, b: Interval): Interval =>
  between(Math.max(a.min, b.min), Math.min(a.max, b.max), a.isNonZero || b.isNonZero);

function corners(a: Interval, b: Interval, combine: (x: number, y: number) => number, isNonZero = false): Interval {
  // The bounds are never reached where they are infinite, so zero times one of them is zero.
  const results = [a.min, a.max].flatMap((x) => [b.min, b.max].map((y) => combine(x, y) || 0));
  return between(...spanOf(results), isNonZero);
}

export const sum = (a: Interval, b: Interval): Interval => {
  const haveOneSign = (a.min >= 0 && b.min >= 0) || (a.max <= 0 && b.max <= 0);
  return between(a.min + b.min, a.max + b.max, haveOneSign && (a.isNonZero || b.isNonZero));
};

export const negated = ({ min, max, isNonZero }: Interval): Interval => between(-max, -min, isNonZero);

export const product = (a: Interval, b: Interval): Interval =>
  corners(a, b, (x, y) => x * y, a.isNonZero && b.isNonZero);

const absolute = ({ min, max, isNonZero }: Interval): Interval =>
  between(Math.max(min, -max, 0), Math.max(-min, max), isNonZero);

export const squared = (a: Interval): Interval => product(absolute(a), absolute(a));

function reciprocal({ min, max }: Interval): Interval {
  if (min >= 0) return between(1 / max, 1 / Math.abs(min), true);
  return max <= 0 ? between(-1 / Math.abs(max), 1 / min, true) : between(-Infinity, Infinity, true);
}

/** A negative operand has been reported where it arose, and should not be again. */
const positivePart = ({ min, max, isNonZero }: Interval): Interval =>
  between(Math.max(min, 0), Math.max(max, 0), isNonZero);

const rising =
  (curve: (x: number) => number, keepsZero = false) =>
  (a: Interval): Interval =>
    between(curve(a.min), curve(a.max), keepsZero && a.isNonZero);

const UNIT = between(0, 1);
const SIGNED_UNIT = between(-1, 1);
const within = (interval: Interval) => (): Interval => interval;

const largest = (a: Interval, b: Interval): Interval =>
  between(
    Math.max(a.min, b.min),
    Math.max(a.max, b.max),
    [a, b].some(({ min, isNonZero }) => min >= 0 && isNonZero),
  );

const least = (a: Interval, b: Interval): Interval =>
  between(Math.min(a.min, b.min), Math.min(a.max, b.max), a.isNonZero && b.isNonZero);

function mixed(a: Interval, b: Interval, share: Interval): Interval {
  if (share.min < 0 || share.max > 1) return sum(a, product(sum(b, negated(a)), share));
  const { min, max } = hull(a, b);
  return between(min, max);
}

export const root = (a: Interval): Interval => rising(Math.sqrt, true)(positivePart(a));

type Rule = (a: Interval, b: Interval, c: Interval) => Interval;

/** For the built-ins that treat each component alone. Of the rest nothing is known. */
export const INTERVAL_RULES: Partial<Record<BuiltinName, Rule>> = {
  add: sum,
  sub: (a, b) => sum(a, negated(b)),
  mul: product,
  div: (a, b) => product(a, reciprocal(b)),
  neg: negated,
  abs: absolute,
  min: least,
  max: largest,
  clamp: (a, low, high) => least(largest(a, low), high),
  mix: mixed,
  select: (_, a, b) => hull(a, b),
  sqrt: root,
  inversesqrt: (a) => reciprocal(root(a)),
  pow: (base, exponent) => corners(positivePart(base), exponent, Math.pow, base.isNonZero),
  exp: (a) => between(Math.exp(a.min), Math.exp(a.max), true),
  exp2: (a) => between(2 ** a.min, 2 ** a.max, true),
  log: (a) => rising(Math.log)(positivePart(a)),
  log2: (a) => rising(Math.log2)(positivePart(a)),
  floor: rising(Math.floor),
  ceil: rising(Math.ceil),
  trunc: rising(Math.trunc),
  roundEven: (a) => between(Math.floor(a.min), Math.ceil(a.max)),
  toI32: rising(Math.trunc),
  toU32: (a) => (a.min >= 0 ? rising(Math.trunc)(a) : between(0, Infinity)),
  toF32: (a) => a,
  radians: rising((x) => (x * Math.PI) / 180, true),
  degrees: rising((x) => (x * 180) / Math.PI, true),
  sign: rising(Math.sign, true),
  tanh: rising(Math.tanh, true),
  atan: rising(Math.atan, true),
  atan2: within(between(-Math.PI, Math.PI)),
  asin: within(between(-Math.PI / 2, Math.PI / 2)),
  acos: within(between(0, Math.PI)),
  cosh: within(between(1, Infinity)),
  sin: within(SIGNED_UNIT),
  cos: within(SIGNED_UNIT),
  fract: within(UNIT),
  step: within(UNIT),
  smoothstep: within(UNIT),
  fwidth: within(between(0, Infinity)),
  mod: (_, b) => between(Math.min(b.min, 0), Math.max(b.max, 0)),
  rem: (a, b) => between(a.min < 0 ? -absolute(b).max : 0, absolute(b).max),
  bitAnd: (a, b) =>
    a.min >= 0 || b.min >= 0
      ? between(0, Math.min(a.min >= 0 ? a.max : Infinity, b.min >= 0 ? b.max : Infinity))
      : ANYTHING,
};
