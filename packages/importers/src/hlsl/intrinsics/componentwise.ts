import { filled, isConstant, scalarOf, type Arithmetic, type BuiltinName, type Value } from '@mordant/ir';
import { NO_TERM, termOf, type Context, type Term } from '../context.js';
import { numericOf, operandOf } from '../values/conversions.js';
import { BOOLS, choose, componentwise, NUMBERS, REALS } from '../values/operators.js';
import { assign } from '../values/references.js';
import { checkCount, each, ofNumbers, type Intrinsic, type Intrinsics } from './intrinsic.js';

// prettier-ignore
const SAME_NAMES: readonly BuiltinName[] = [
  'sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'sinh', 'cosh', 'tanh', 'exp', 'exp2', 'log', 'log2', 'sqrt',
  'floor', 'ceil', 'trunc', 'radians', 'degrees',
];

const areInOrder = (low: Value, high: Value): boolean =>
  isConstant(low) && isConstant(high) && low.components.every((number, index) => number < high.components[index]!);

/** HLSL defines `clamp` for bounds in either order, and the targets do not. */
const clamp = (apply: Arithmetic, x: Value, low: Value, high: Value): Value =>
  areInOrder(low, high) ? apply('clamp', x, low, high) : apply('min', apply('max', x, low), high);

/** HLSL also defines `smoothstep` for reversed edges, where it descends. */
function smoothstep(apply: Arithmetic, low: Value, high: Value, x: Value): Value {
  if (areInOrder(low, high)) return apply('smoothstep', low, high, x);
  const t = apply('clamp', apply('div', apply('sub', x, low), apply('sub', high, low)), 0, 1);
  return apply('mul', apply('mul', t, t), apply('sub', 3, apply('mul', t, 2)));
}

const LARGEST_MULTIPLIED_POWER = 8;

/** FXC multiplies out small whole powers, and code has come to rely on `pow(x, 2)` of a negative `x`. */
function pow(apply: Arithmetic, base: Value, exponent: Value): Value {
  const [power = 0, ...others] = isConstant(exponent) ? exponent.components : [];
  const isSmall = Number.isInteger(power) && power >= 1 && power <= LARGEST_MULTIPLIED_POWER;
  if (!isSmall || others.some((other) => other !== power)) return apply('pow', base, exponent);
  const raise = (count: number): Value => {
    if (count === 1) return base;
    const root = raise(Math.floor(count / 2));
    const square = apply('mul', root, root);
    return count % 2 === 0 ? square : apply('mul', square, base);
  };
  return raise(power);
}

function sign(apply: Arithmetic, x: Value): Value {
  const scalar = scalarOf(x.type);
  if (scalar === 'i32') return apply('sign', x);
  return apply('toI32', scalar === 'u32' ? apply('min', x, 1) : apply('sign', x));
}

const derivative = (name: BuiltinName): Intrinsic =>
  ofNumbers(1, (context, x) =>
    componentwise(context, [x!], REALS, (value) => context.counted(() => context.apply(name, value))),
  );

type Formula = (apply: Arithmetic, x: Value) => Value;

/** An intrinsic that writes to the arguments after its first. */
const withOutputs =
  (outputs: readonly Formula[], result?: Formula): Intrinsic =>
  (context, args) => {
    checkCount(context, args, 1 + outputs.length);
    const compute = (formula: Formula): Term => each(1, REALS, formula)(context, args.slice(0, 1));
    outputs.forEach((formula, index) => assign(context, args[index + 1]!, operandOf(context, compute(formula))));
    return result ? compute(result) : NO_TERM;
  };

const unlessZero = (apply: Arithmetic, x: Value, otherwise: Value): Value =>
  apply('select', apply('eq', x, 0), 0, otherwise);

function exponentOf(apply: Arithmetic, x: Value): Value {
  const biased = apply('bitAnd', apply('shiftRight', apply('floatBitsToInt', x), 23), 255);
  return unlessZero(apply, x, apply('toF32', apply('sub', biased, 126)));
}

function mantissaOf(apply: Arithmetic, x: Value): Value {
  const bits = apply('bitOr', apply('bitAnd', apply('floatBitsToUint', x), 0x80_7f_ff_ff), 0x3f_00_00_00);
  return unlessZero(apply, x, apply('uintBitsToFloat', bits));
}

function clip(context: Context, args: readonly Term[]): Term {
  checkCount(context, args, 1);
  const { value } = componentwise(context, [numericOf(context, args[0]!)], REALS, (x) => x);
  const tests = (value.type.kind === 'matrix' ? context.builder.parts(value) : [value]).map((vector) => {
    const isNegative = context.apply('lt', vector, filled(vector.type, 0));
    return vector.type.name === 'f32' ? isNegative : context.apply('any', isNegative);
  });
  context.discardIf(tests.reduce((a, b) => context.apply('or', a, b)));
  return NO_TERM;
}

export const COMPONENTWISE: Intrinsics = {
  ...Object.fromEntries(SAME_NAMES.map((name) => [name, each(1, REALS, name)])),
  abs: each(1, NUMBERS, (apply, x) => (scalarOf(x.type) === 'u32' ? x : apply('abs', x))),
  sign: each(1, NUMBERS, sign, 'int'),
  min: each(2, NUMBERS, 'min'),
  max: each(2, NUMBERS, 'max'),
  clamp: each(3, NUMBERS, clamp),
  mad: each(3, NUMBERS, (apply, a, b, c) => apply('add', apply('mul', a, b), c)),
  saturate: each(1, REALS, (apply, x) => apply('clamp', x, 0, 1)),
  frac: each(1, REALS, 'fract'),
  round: each(1, REALS, 'roundEven'),
  fmod: each(2, REALS, 'rem'),
  rsqrt: each(1, REALS, 'inversesqrt'),
  rcp: each(1, REALS, (apply, x) => apply('div', 1, x)),
  log10: each(1, REALS, (apply, x) => apply('mul', apply('log2', x), Math.fround(Math.log10(2)))),
  ldexp: each(2, REALS, (apply, x, exponent) => apply('mul', x, apply('exp2', exponent))),
  pow: each(2, REALS, pow),
  atan2: each(2, REALS, 'atan2'),
  lerp: each(3, REALS, 'mix'),
  step: each(2, REALS, 'step'),
  smoothstep: each(3, REALS, smoothstep),
  isnan: each(1, REALS, 'isnan', 'bool'),
  isinf: each(1, REALS, 'isinf', 'bool'),
  isfinite: each(1, REALS, (apply, x) => apply('not', apply('or', apply('isnan', x), apply('isinf', x))), 'bool'),
  and: each(2, BOOLS, 'and'),
  or: each(2, BOOLS, 'or'),
  select(context, args) {
    checkCount(context, args, 3);
    const [ifTrue, ifFalse] = args.slice(1).map((arg) => operandOf(context, arg));
    return termOf(choose(context, numericOf(context, args[0]!), ifTrue!, ifFalse!));
  },
  sincos: withOutputs([(apply, x) => apply('sin', x), (apply, x) => apply('cos', x)]),
  modf: withOutputs([(apply, x) => apply('trunc', x)], (apply, x) => apply('sub', x, apply('trunc', x))),
  frexp: withOutputs([exponentOf], mantissaOf),
  clip,
  fwidth: derivative('fwidth'),
  ...Object.fromEntries(
    ['', '_coarse'].flatMap((suffix) => [
      [`ddx${suffix}`, derivative('dFdx')],
      [`ddy${suffix}`, derivative('dFdy')],
    ]),
  ),
};
