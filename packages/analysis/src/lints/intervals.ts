/** Arithmetic on what is known of one scalar. It ignores rounding, which suits a lint and would not suit the optimiser. */

import { RANGE_RULES, type BuiltinName, type RangeRule } from '@mordant/ir';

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

type Rule<Result> = (a: Interval, b: Interval, c: Interval) => Result;

const first: Rule<boolean> = (a) => a.isNonZero;
const both = (a: Interval, b: Interval): boolean => a.isNonZero && b.isNonZero;
const isPositive = ({ min, isNonZero }: Interval): boolean => min >= 0 && isNonZero;

const sumIsNonZero = (a: Interval, b: Interval): boolean =>
  ((a.min >= 0 && b.min >= 0) || (a.max <= 0 && b.max <= 0)) && (a.isNonZero || b.isNonZero);

/** When a result is not zero, although its bounds allow that. */
const NON_ZERO_RULES: Partial<Record<BuiltinName, Rule<boolean>>> = {
  add: sumIsNonZero,
  sub: (a, b) => sumIsNonZero(a, negated(b)),
  mul: both,
  min: both,
  max: (a, b) => isPositive(a) || isPositive(b),
  clamp: (a, low, high) => both(intervalOf('max', a, low), high),
  select: (_, a, b) => both(a, b),
  inversesqrt: () => true,
  exp: () => true,
  exp2: () => true,
  ...Object.fromEntries(
    (['div', 'neg', 'abs', 'sqrt', 'pow', 'toF32', 'radians', 'degrees', 'sign', 'tanh', 'atan'] as const).map(
      (builtin) => [builtin, first],
    ),
  ),
};

export const hasRule = (builtin: BuiltinName): builtin is keyof typeof RANGE_RULES | 'mix' =>
  builtin === 'mix' || builtin in RANGE_RULES;

/** An operand outside the domain has been reported where it arose, so it does not spoil the result. */
export function intervalOf(builtin: keyof typeof RANGE_RULES | 'mix', a: Interval, b = a, c = a): Interval {
  if (builtin === 'mix') return mixed(a, b, c);
  const rule: RangeRule = RANGE_RULES[builtin];
  return between(...rule([a.min, a.max], [b.min, b.max], [c.min, c.max]), NON_ZERO_RULES[builtin]?.(a, b, c));
}

export const sum = (a: Interval, b: Interval): Interval => intervalOf('add', a, b);
export const product = (a: Interval, b: Interval): Interval => intervalOf('mul', a, b);
export const negated = (a: Interval): Interval => intervalOf('neg', a);
export const squared = (a: Interval): Interval => intervalOf('mul', intervalOf('abs', a));
export const root = (a: Interval): Interval => intervalOf('sqrt', a);

function mixed(a: Interval, b: Interval, share: Interval): Interval {
  if (share.min < 0 || share.max > 1) return sum(a, product(intervalOf('sub', b, a), share));
  const { min, max } = hull(a, b);
  return between(min, max);
}
