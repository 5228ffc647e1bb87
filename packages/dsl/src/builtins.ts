/** The built-in functions of GLSL ES 3.00, under their GLSL names. Most work on each component of a vector. */

import { BUILTINS, F32, writeOut, type BuiltinName } from '@mordant/ir';
import { noteMade } from './javascript/state.js';
import { operate, toType } from './recording/operands.js';
import { builder, requireRecorder } from './recording/recorder.js';
import { termOf } from './recording/term.js';
import { byColumns, wrap } from './values/objects.js';
import type {
  CommonScalar,
  Fitting,
  Formula,
  Joined,
  Matching,
  Matrix,
  MatrixShape,
  NumericScalar,
  Operand,
  Rate,
  RateOf,
  Scalar,
  ScalarOf,
  Size,
  SizeOf,
  Typed,
  Vector,
  VectorShape,
  VectorSize,
} from './values/types.js';

/** An operand that can stand beside the earlier operands `X`. */
type Beside<S extends Scalar, X> = Matching<Extract<ScalarOf<X, S>, S>, Fitting<SizeOf<X>>>;
type SquareShape = MatrixShape<2, 2> | MatrixShape<3, 3> | MatrixShape<4, 4>;
type Float = Operand<'f32'>;
type Combined<S extends Scalar, X, Main = X> = Joined<[S] extends ['f32'] ? 'f32' : CommonScalar<X>, X, Main>;
type Like<A> = Matching<'f32', 0 extends SizeOf<A> ? Size : Exclude<SizeOf<A>, 0>>;

type Unary<S extends Scalar = 'f32'> = <A extends Operand<S>>(x: A) => Combined<S, A>;
type Binary<S extends Scalar> = <A extends Operand<S>, B extends Beside<S, A>>(a: A, b: B) => Combined<S, A | B, A>;
type Remainder = <A extends Operand<NumericScalar>, B extends Beside<NumericScalar, A>>(
  dividend: A,
  divisor: B,
) => Combined<NumericScalar, A | B, A>;
type Angle = <A extends Float, B extends Beside<'f32', A>>(y: A, x: B) => Joined<'f32', A | B, A>;
type Power = <A extends Float, B extends Beside<'f32', A>>(base: A, exponent: B) => Joined<'f32', A | B, A>;
type Step = <A extends Float, B extends Beside<'f32', A>>(edge: A, x: B) => Joined<'f32', A | B, B>;
type Clamp = <
  A extends Operand<NumericScalar>,
  B extends Beside<NumericScalar, A>,
  C extends Beside<NumericScalar, A | B>,
>(
  x: A,
  low: B,
  high: C,
) => Combined<NumericScalar, A | B | C, A>;
type Mix = <A extends Float, B extends Beside<'f32', A>, C extends Beside<'f32', A | B>>(
  from: A,
  to: B,
  amount: C,
) => Joined<'f32', A | B | C, A | B>;
type Smoothstep = <A extends Float, B extends Beside<'f32', A>, C extends Beside<'f32', A | B>>(
  edge0: A,
  edge1: B,
  x: C,
) => Joined<'f32', A | B | C, C>;
type Comparison<S extends Scalar = NumericScalar> = <A extends Operand<S>, B extends Beside<S, A>>(
  a: A,
  b: B,
) => Joined<'bool', A | B, A>;
type Connective = <Conditions extends readonly [Operand<'bool'>, Operand<'bool'>, ...Operand<'bool'>[]]>(
  ...conditions: Conditions
) => Joined<'bool', Conditions[number]>;
type Retyping<From extends Scalar, To extends Scalar> = <A extends Operand<From>>(x: A) => Joined<To, A>;
type Derivative = <A extends Float>(x: A) => Vector<'f32', SizeOf<A>, Rate>;
type Measure = <A extends Float, B extends Like<A>>(a: A, b: B) => Vector<'f32', 1, RateOf<A> | RateOf<B>>;
type Fixed<From extends Scalar, Takes extends Size, To extends Scalar, Gives extends Size> = <
  A extends Operand<From, Takes>,
>(
  x: A,
) => Vector<To, Gives, RateOf<A>>;

function builtin<Signature>(name: BuiltinName, spelling: string = name): Signature {
  return ((...operands: unknown[]) => wrap(operate(name, operands, spelling))) as Signature;
}

function connective(name: 'and' | 'or'): Connective {
  return ((first: unknown, second: unknown, ...others: unknown[]) =>
    [second, ...others].reduce((left, right) => wrap(operate(name, [left, right])), first)) as Connective;
}

/** GLSL allows these on scalars, but no other target does, so there they are written out. */
function geometric<Signature>(name: BuiltinName): Signature {
  return ((...operands: unknown[]) => {
    const arity = BUILTINS[name].overloads[0]!.parameters.length;
    const onScalars = operands.length === arity && operands.every((operand) => (termOf(operand)?.type ?? F32) === F32);
    if (!onScalars) return wrap(operate(name, operands));
    return wrap(
      writeOut(
        builder(),
        name,
        operands.map((operand) => toType(operand, F32, 'An operand')),
        F32,
      ),
    );
  }) as Signature;
}

/** Converts an angle from degrees to radians. */
export const radians = builtin<Unary>('radians');
/** Converts an angle from radians to degrees. */
export const degrees = builtin<Unary>('degrees');
/** The sine of an angle in radians. */
export const sin = builtin<Unary>('sin');
/** The cosine of an angle in radians. */
export const cos = builtin<Unary>('cos');
/** The tangent of an angle in radians. */
export const tan = builtin<Unary>('tan');
/** The angle, from -π/2 to π/2, whose sine is `x`. `x` must be from -1 to 1. */
export const asin = builtin<Unary>('asin');
/** The angle, from 0 to π, whose cosine is `x`. `x` must be from -1 to 1. */
export const acos = builtin<Unary>('acos');
/** The hyperbolic sine. */
export const sinh = builtin<Unary>('sinh');
/** The hyperbolic cosine. */
export const cosh = builtin<Unary>('cosh');
/** The hyperbolic tangent. */
export const tanh = builtin<Unary>('tanh');
/** The inverse hyperbolic sine. */
export const asinh = builtin<Unary>('asinh');
/** The inverse hyperbolic cosine. `x` must be at least 1. */
export const acosh = builtin<Unary>('acosh');
/** The inverse hyperbolic tangent. `x` must be between -1 and 1. */
export const atanh = builtin<Unary>('atanh');
/** The angle whose tangent is `x`. With two operands, the angle of the point (x, y), from -π to π. */
export const atan = ((...operands: unknown[]) =>
  wrap(operate(operands.length === 2 ? 'atan2' : 'atan', operands, 'atan'))) as Unary & Angle;

/** Raises `base` to `exponent`. For a negative base and an exponent that is not whole, it raises the magnitude. */
export const pow = builtin<Power>('pow');
/** e to the power of `x`. */
export const exp = builtin<Unary>('exp');
/** The natural logarithm. `x` must be above 0. */
export const log = builtin<Unary>('log');
/** 2 to the power of `x`. */
export const exp2 = builtin<Unary>('exp2');
/** The logarithm to base 2. `x` must be above 0. */
export const log2 = builtin<Unary>('log2');
/** The square root. `x` must not be negative. */
export const sqrt = builtin<Unary>('sqrt');
/** 1 over the square root. `x` must be above 0. */
export const inversesqrt = builtin<Unary>('inversesqrt');

/** The absolute value. */
export const abs = builtin<Unary<'f32' | 'i32'>>('abs');
/** -1, 0 or 1, by the sign of `x`. */
export const sign = builtin<Unary<'f32' | 'i32'>>('sign');
/** Rounds down to a whole number. */
export const floor = builtin<Unary>('floor');
/** Rounds up to a whole number. */
export const ceil = builtin<Unary>('ceil');
/** Rounds towards zero, to a whole number. */
export const trunc = builtin<Unary>('trunc');
/** The fractional part: `x - floor(x)`. */
export const fract = builtin<Unary>('fract');
/** Rounds to the nearest whole number. A half goes to the even one. */
export const roundEven = builtin<Unary>('roundEven');
/** The same as `roundEven`, on every target. */
export const round = builtin<Unary>('roundEven', 'round');
/** The remainder of `dividend / divisor`, with the sign of the divisor. */
export const mod = builtin<Remainder>('mod');
/** The remainder of `dividend / divisor`, with the sign of the dividend. */
export const rem = builtin<Remainder>('rem');
/** The smaller of `a` and `b`. */
export const min = builtin<Binary<NumericScalar>>('min');
/** The larger of `a` and `b`. */
export const max = builtin<Binary<NumericScalar>>('max');
/** Keeps `x` from `low` to `high`. If the bounds cross, the result is `high`. */
export const clamp = builtin<Clamp>('clamp');
/** Interpolates linearly: `from` where `amount` is 0, and `to` where it is 1. */
export const mix = builtin<Mix>('mix');
/** 0 where `x` is below `edge`, and otherwise 1. */
export const step = builtin<Step>('step');
/** Goes smoothly from 0 to 1 as `x` goes from `edge0` to `edge1`. Equal edges give a step. */
export const smoothstep = builtin<Smoothstep>('smoothstep');
/** Whether `x` is NaN. */
export const isnan = builtin<Retyping<'f32', 'bool'>>('isnan');
/** Whether `x` is infinite. */
export const isinf = builtin<Retyping<'f32', 'bool'>>('isinf');
/** Keeps `x` from 0 to 1. */
export const saturate = ((...operands: unknown[]) =>
  wrap<never>(operate('clamp', [...operands, 0, 1], 'saturate'))) as Unary;

/** Splits a number into its whole and fractional parts, both with its sign. */
export function modf<A extends Float>(x: A): { whole: Joined<'f32', A>; fraction: Joined<'f32', A> } {
  const whole = wrap<Joined<'f32', A>>(operate('trunc', [x], 'modf'));
  return noteMade({ whole, fraction: wrap(operate('sub', [x, whole], 'modf')) });
}

/** The bits of a float, as a signed integer. */
export const floatBitsToInt = builtin<Retyping<'f32', 'i32'>>('floatBitsToInt');
/** The bits of a float, as an unsigned integer. */
export const floatBitsToUint = builtin<Retyping<'f32', 'u32'>>('floatBitsToUint');
/** The float that has the bits of a signed integer. */
export const intBitsToFloat = builtin<Retyping<'i32', 'f32'>>('intBitsToFloat');
/** The float that has the bits of an unsigned integer. */
export const uintBitsToFloat = builtin<Retyping<'u32', 'f32'>>('uintBitsToFloat');
/** Packs two floats from -1 to 1 into 16 bits each. The first takes the low bits. */
export const packSnorm2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packSnorm2x16');
/** Packs two floats from 0 to 1 into 16 bits each. The first takes the low bits. */
export const packUnorm2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packUnorm2x16');
/** Packs two floats as half floats. The first takes the low bits. */
export const packHalf2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packHalf2x16');
/** The inverse of `packSnorm2x16`. */
export const unpackSnorm2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackSnorm2x16');
/** The inverse of `packUnorm2x16`. */
export const unpackUnorm2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackUnorm2x16');
/** The inverse of `packHalf2x16`. */
export const unpackHalf2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackHalf2x16');

/** The length of a vector. */
export const length = geometric<Fixed<'f32', Size, 'f32', 1>>('length');
/** The distance between two points. */
export const distance = geometric<Measure>('distance');
/** The dot product. */
export const dot = geometric<Measure>('dot');
/** The unit vector in the direction of `x`. The zero vector stays zero. */
export const normalize = geometric<Unary>('normalize');
/** The cross product. */
export const cross =
  builtin<<A extends Operand<'f32', 3>, B extends Operand<'f32', 3>>(a: A, b: B) => Vector<'f32', 3, RateOf<A | B>>>(
    'cross',
  );
/** Mirrors `incident`, which points at the surface, about a unit `normal`. */
export const reflect =
  geometric<<A extends Float, B extends Like<A>>(incident: A, normal: B) => Joined<'f32', A | B>>('reflect');
/** Bends the unit vector `incident` by `eta`, the ratio of the indices of refraction. Total reflection gives zero. */
export const refract =
  geometric<
    <A extends Float, B extends Like<A>, C extends Operand<'f32', 1>>(
      incident: A,
      normal: B,
      eta: C,
    ) => Joined<'f32', A | B | C>
  >('refract');
/** `normal` where `dot(reference, incident)` is negative, and otherwise its negation. */
export const faceforward =
  geometric<
    <A extends Float, B extends Like<A>, C extends Like<A>>(
      normal: A,
      incident: B,
      reference: C,
    ) => Joined<'f32', A | B | C>
  >('faceforward');

/** Swaps a matrix's rows and columns. */
export const transpose =
  builtin<
    <Columns extends VectorSize, Rows extends VectorSize, R extends Rate>(
      matrix: Matrix<Columns, Rows, R>,
    ) => Matrix<Rows, Columns, R>
  >('transpose');
/** The determinant of a square matrix. */
export const determinant =
  builtin<<R extends Rate = 'uniform'>(matrix: Formula<Typed<SquareShape, R>>) => Vector<'f32', 1, R>>('determinant');
/** The inverse of a square matrix. Its determinant must not be 0. */
export const inverse = builtin<<M extends Typed<SquareShape>>(matrix: M) => M>('inverse');
/** The matrix that is `column` times `row`. */
export const outerProduct =
  builtin<
    <Rows extends VectorSize, Columns extends VectorSize, R extends Rate, Q extends Rate>(
      column: Typed<VectorShape<'f32', Rows>, R>,
      row: Typed<VectorShape<'f32', Columns>, Q>,
    ) => Matrix<Columns, Rows, R | Q>
  >('outerProduct');

/** Multiplies two matrices component by component. */
export function matrixCompMult<Columns extends VectorSize, Rows extends VectorSize, R extends Rate, Q extends Rate>(
  a: Matrix<Columns, Rows, R>,
  b: Matrix<Columns, Rows, Q>,
): Matrix<Columns, Rows, R | Q> {
  return wrap(byColumns('mul', a, [b], 'matrixCompMult'));
}

/** `a < b`, for each component. */
export const lessThan = builtin<Comparison>('lt', 'lessThan');
/** `a <= b`, for each component. */
export const lessThanEqual = builtin<Comparison>('le', 'lessThanEqual');
/** `a > b`, for each component. */
export const greaterThan = builtin<Comparison>('gt', 'greaterThan');
/** `a >= b`, for each component. */
export const greaterThanEqual = builtin<Comparison>('ge', 'greaterThanEqual');
/** `a == b`, for each component. */
export const equal = builtin<Comparison<Scalar>>('eq', 'equal');
/** `a != b`, for each component. */
export const notEqual = builtin<Comparison<Scalar>>('ne', 'notEqual');
/** Whether any component is true. */
export const any = builtin<Fixed<'bool', VectorSize, 'bool', 1>>('any');
/** Whether every component is true. */
export const all = builtin<Fixed<'bool', VectorSize, 'bool', 1>>('all');
/** Whether all the conditions hold, for each component. Every one is computed. */
export const and = connective('and');
/** Whether any of the conditions holds, for each component. Every one is computed. */
export const or = connective('or');
/** The logical negation of each component. */
export const not = builtin<Retyping<'bool', 'bool'>>('not');

/** Derivatives keep the author's line, since the compiler may have to report on them. */
function derivative(name: BuiltinName): Derivative {
  return (x) => {
    const recorder = requireRecorder(`\`${name}\``);
    return wrap(recorder.withOrigin(recorder.newOrigin(), () => operate(name, [x])));
  };
}

/** How much `x` changes from one pixel to the next on its right. */
export const dFdx = derivative('dFdx');
/** How much `x` changes from one pixel to the next below it. Y runs down the screen on every target. */
export const dFdy = derivative('dFdy');
/** `abs(dFdx(x)) + abs(dFdy(x))`: about how much `x` changes over one pixel. */
export const fwidth = derivative('fwidth');
