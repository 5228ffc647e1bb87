/**
 * How much an error in an operand can change a result. The table lists only what is known to be safe: any other
 * built-in or operand is assumed to be discontinuous, or to have an unbounded slope.
 */

import { isWithin, sizesOf, type BuiltinName, type Range } from '@mordant/ir';

/** The most that the colour can change for each unit of error in a value, for absolute and for relative errors. */
export interface Gain {
  readonly absolute: number;
  readonly relative: number;
}

/** Gives each operand's gain, from the result's gain and the operands' ranges. Either bound may be left out. */
type Slope = (result: Gain, a: Range, b: Range, c: Range) => readonly Partial<Gain>[];

const least = (range: Range): number => sizesOf(range)[0];
const greatest = (range: Range): number => sizesOf(range)[1];
const negated = ([min, max]: Range): Range => [-max, -min];
const haveOneSign = (a: Range, b: Range): boolean => (a[0] >= 0 && b[0] >= 0) || (a[1] <= 0 && b[1] <= 0);

/** A term is at most as large as the sum plus the other term, and at most as large as the sum if nothing cancels. */
const ofTerm = ({ absolute, relative }: Gain, term: Range, other: Range): Gain => ({
  absolute,
  relative: haveOneSign(term, other) ? relative : relative + absolute * greatest(other),
});

const sum: Slope = (result, a, b) => [ofTerm(result, a, b), ofTerm(result, b, a)];

const ofFactor = ({ absolute, relative }: Gain, other: Range): Gain => ({
  absolute: absolute * greatest(other),
  relative,
});

/** The result is one of the operands, or its negative. */
const unchanged: Slope = (result) => [result, result, result];

const neverSteeperThanOne: Slope = ({ absolute }) => [{ absolute }];

/** Past this size of operand, an exponential is zero or infinite. */
const LARGEST_EXPONENT = 150;

const exponential: Slope = ({ relative }) => [{ absolute: relative, relative: relative * LARGEST_EXPONENT }];

const logarithm: Slope = ({ absolute }) => [{ relative: absolute * Math.LOG2E }];

const root: Slope = ({ relative }) => [{ relative }];

export const SLOPES: Partial<Record<BuiltinName, Slope>> = {
  add: sum,
  sub: (result, a, b) => sum(result, a, negated(b), b),
  mul: (result, a, b) => [ofFactor(result, b), ofFactor(result, a)],
  div: ({ absolute, relative }, _, b) => [{ absolute: absolute / least(b), relative }, { relative }],
  neg: unchanged,
  abs: unchanged,
  min: unchanged,
  max: unchanged,
  clamp: unchanged,
  select: (result) => [{}, result, result],
  mix(result, a, b, share) {
    const ofShare = { absolute: result.absolute * (greatest(a) + greatest(b)) };
    if (!isWithin(share, [0, 1])) return [{}, {}, ofShare];
    return [ofTerm(result, a, b), ofTerm(result, b, a), ofShare];
  },
  smoothstep: ({ absolute }, low, high) => [{}, {}, { absolute: (1.5 * absolute) / Math.max(high[0] - low[1], 0) }],
  sin: neverSteeperThanOne,
  cos: neverSteeperThanOne,
  tanh: neverSteeperThanOne,
  exp: exponential,
  exp2: exponential,
  log: logarithm,
  log2: logarithm,
  sqrt: root,
  inversesqrt: root,
  pow: ({ relative }, _, exponent) => [{ relative: relative * greatest(exponent) }],
  // A vector has at most four components.
  length: ({ absolute, relative }) => [{ absolute: 2 * absolute, relative }],
};
