/** Defines each built-in where the targets leave it undefined, or disagree. The evaluator computes the same values. */

import {
  arithmeticOf,
  componentCount,
  CONVERTIBLE,
  filled,
  isHalf,
  isWithin,
  LEAST_SQUARED_LENGTH,
  LEAST_WIDTH,
  SCALAR_RANGES,
  scalarOf,
  sizesOf,
  type Apply,
  type Arithmetic,
  type Builder,
  type BuiltinName,
  type Range,
  type Value,
} from '@mordant/ir';

interface Context {
  readonly operation: Apply;
  readonly builder: Builder;
  readonly apply: Arithmetic;
  /** The range of the operand at this position. */
  rangeAt(this: void, position: number): Range;
  /** The range of each part that the operand is constructed from. */
  partsAt(this: void, position: number): Range[];
}

/** It returns undefined where the ranges show that the operation needs no change. */
type Definition = (context: Context, a: Value, b: Value, c: Value) => Value | undefined;

const includes = ([min, max]: Range, number: number): boolean => min <= number && number <= max;

/** Past this `tanh` rounds to 1. GPUs compute it from exponentials, which overflow into NaN further out. */
const TANH_LIMIT = 10;

const saturating =
  ([low, high]: Range): Definition =>
  ({ operation: { builtin }, apply, rangeAt }, x) =>
    scalarOf(x.type) !== 'f32' || isWithin(rangeAt(0), [low, high])
      ? undefined
      : apply(builtin, apply('clamp', x, low, high));

const shift: Definition = ({ operation: { builtin }, apply, rangeAt }, bits, count) =>
  isWithin(rangeAt(1), [0, 31]) ? undefined : apply(builtin, bits, apply('bitAnd', count, 31));

/** As in WGSL, the divisor becomes 1 where the quotient would be undefined. */
function safeDivisor({ apply, rangeAt }: Context, dividend: Value, divisor: Value): Value {
  const [least] = SCALAR_RANGES.i32;
  const mayBeZero = divisor.op === 'constant' ? divisor.components.includes(0) : includes(rangeAt(1), 0);
  if (mayBeZero && rangeAt(1)[0] === 0) return apply('max', divisor, 1);
  const faults = mayBeZero ? [apply('eq', divisor, 0)] : [];
  if (includes(rangeAt(1), -1) && includes(rangeAt(0), least))
    faults.push(apply('and', apply('eq', dividend, least), apply('eq', divisor, -1)));
  return faults.length === 0
    ? divisor
    : apply(
        'select',
        faults.reduce((a, b) => apply('or', a, b)),
        1,
        divisor,
      );
}

const quotient: Definition = (context, dividend, given) => {
  const divisor = scalarOf(given.type) === 'f32' ? given : safeDivisor(context, dividend, given);
  return divisor === given ? undefined : context.apply('div', dividend, divisor);
};

/** GLSL ES has no remainder of negative integers, so that is computed by division. */
const remainder: Definition = (context, dividend, given) => {
  const { operation, apply, rangeAt } = context;
  const scalar = scalarOf(given.type);
  if (scalar === 'f32') return undefined;
  const divisor = safeDivisor(context, dividend, given);
  if (rangeAt(0)[0] >= 0 && rangeAt(1)[0] >= 0) {
    const builtin = scalar === 'i32' ? 'rem' : operation.builtin;
    return divisor === given && builtin === operation.builtin ? undefined : apply(builtin, dividend, divisor);
  }
  const rest = apply('sub', dividend, apply('mul', divisor, apply('div', dividend, divisor)));
  if (operation.builtin === 'rem') return rest;
  const signsDiffer = apply('lt', apply('bitXor', rest, divisor), 0);
  return apply('select', apply('and', apply('ne', rest, 0), signsDiffer), apply('add', rest, divisor), rest);
};

/** GPUs compute `exp2(exponent * log2(base))`. Whole exponents give C's result here, and others use `abs(base)`. */
const pow: Definition = ({ apply, rangeAt }, base, exponent) => {
  const mayBeNegative = rangeAt(0)[0] < 0;
  const mayBeBothZero = includes(rangeAt(0), 0) && includes(rangeAt(1), 0);
  if (!mayBeNegative && !mayBeBothZero) return undefined;
  let power = apply('pow', mayBeNegative ? apply('abs', base) : base, exponent);
  if (mayBeNegative && sizesOf(rangeAt(1))[1] >= 1) {
    const isOdd = apply('eq', apply('fract', apply('mul', apply('abs', exponent), 0.5)), 0.5);
    power = apply('select', apply('and', apply('lt', base, 0), isOdd), apply('neg', power), power);
  }
  return mayBeBothZero ? apply('select', apply('eq', exponent, 0), 1, power) : power;
};

/** The targets leave the origin undefined, and the sign on the negative axis to the driver. */
const atan2: Definition = ({ apply, rangeAt }, y, x) =>
  includes(rangeAt(0), 0) && rangeAt(1)[0] <= 0
    ? apply(
        'select',
        apply('eq', y, 0),
        apply('select', apply('lt', x, 0), filled(x.type, Math.fround(Math.PI)), 0),
        apply('atan2', y, x),
      )
    : undefined;

/** The lower bound of `high - low`, where those are the operands at this position and the next. */
function leastGap({ operation: { operands }, rangeAt }: Context, position: number): number {
  const [low, high] = operands.slice(position) as [Value, Value];
  return low.op === 'constant' && high.op === 'constant'
    ? Math.min(...high.components.map((number, index) => number - low.components[index]!))
    : rangeAt(position + 1)[0] - rangeAt(position)[1];
}

/** The formula of `smoothstep`, rounded as the built-in's table rounds it. */
export function hermite(apply: Arithmetic, along: Value, width: Value): Value {
  const t = apply('clamp', apply('div', along, width), 0, 1);
  return apply('mul', apply('mul', t, t), apply('sub', 3, apply('mul', 2, t)));
}

/** The formula also works for descending edges. In half precision, two close edges may round to the same value. */
const smoothstep: Definition = (context, low, high, x) => {
  const { operation, builder, apply, rangeAt } = context;
  const margin = isHalf(operation) ? 2 ** -9 * Math.max(sizesOf(rangeAt(1))[1], 2 ** -4) : 0;
  if (leastGap(context, 0) > margin) return undefined;
  builder.relaxed = false;
  const width = apply('sub', high, low);
  const areApart = rangeAt(0)[0] > rangeAt(1)[1];
  return hermite(
    apply,
    apply('sub', x, low),
    areApart ? width : apply('select', apply('eq', width, 0), LEAST_WIDTH, width),
  );
};

/** `normalize` runs in full precision, since in half precision a squared length below 2⁻¹⁴ is zero. */
const normalize: Definition = ({ operation, builder, apply, partsAt }, vector) => {
  const shortest = isHalf(operation) ? 2 ** -7 : Math.sqrt(LEAST_SQUARED_LENGTH);
  if (partsAt(0).some((range) => sizesOf(range)[0] > shortest)) return undefined;
  builder.relaxed = false;
  const squared = apply('dot', vector, vector);
  const repeated = (scalar: Value): Value => builder.splat(scalar, componentCount(vector.type));
  // A foreign shader keeps its GPU's exact bits, since a hash can expose them. That takes a select for each component.
  return operation.origins[0]?.owner.kind === 'foreign'
    ? apply('select', repeated(apply('gt', squared, LEAST_SQUARED_LENGTH)), apply('normalize', vector), 0)
    : apply('div', vector, repeated(apply('sqrt', apply('max', squared, LEAST_SQUARED_LENGTH))));
};

export const DEFINITIONS: Partial<Record<BuiltinName, Definition>> = {
  shiftLeft: shift,
  shiftRight: shift,
  div: quotient,
  rem: remainder,
  mod: remainder,
  toI32: saturating(CONVERTIBLE.toI32),
  toU32: saturating(CONVERTIBLE.toU32),
  tanh: saturating([-TANH_LIMIT, TANH_LIMIT]),
  clamp: (context, x, low, high) =>
    leastGap(context, 1) >= 0 ? undefined : context.apply('min', context.apply('max', x, low), high),
  pow,
  atan2,
  smoothstep,
  normalize,
};

/** `known` are the operands as `rangeOf` knows them. */
export function defineOperation(
  builder: Builder,
  operation: Apply,
  known: readonly Value[],
  rangeOf: (value: Value) => Range,
): Value | undefined {
  const definition = DEFINITIONS[operation.builtin];
  if (!definition) return undefined;
  const context: Context = {
    operation,
    builder,
    apply: arithmeticOf(builder),
    rangeAt: (position) => rangeOf(known[position]!),
    partsAt(position) {
      const whole = known[position]!;
      return (whole.op === 'construct' ? whole.operands : [whole]).map(rangeOf);
    },
  };
  // A select that the author did not write may be hoisted to the host.
  builder.origins = operation.origins.map((origin) => ({ ...origin, standsForBranch: true }));
  const defined = definition(context, ...(operation.operands as [Value, Value, Value]));
  if (defined) builder.name(defined, operation.name);
  return defined;
}
