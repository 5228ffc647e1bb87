/** The built-in functions of GLSL ES 3.00, under their GLSL names. Most work on each component of a vector. */

import { BUILTINS, F32, writeOut, type BuiltinName } from '@mordant/ir';
import { noteMade } from './javascript/state.js';
import { operate, toType } from './recording/operands.js';
import { builder, requireRecorder } from './recording/recorder.js';
import { termOf } from './recording/term.js';
import { byColumns, wrap } from './values/objects.js';
import type {
  Fitting,
  Joined,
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
type Beside<S extends Scalar, X> = Operand<Extract<ScalarOf<X, S>, S>, Fitting<SizeOf<X>>>;
type SquareShape = MatrixShape<2, 2> | MatrixShape<3, 3> | MatrixShape<4, 4>;
type Float = Operand<'f32'>;
type Combined<X> = Joined<ScalarOf<X>, X>;
type Like<A> = Operand<'f32', SizeOf<A>>;

type Unary<S extends Scalar = 'f32'> = <A extends Operand<S>>(x: A) => Combined<A>;
type Binary<S extends Scalar> = <A extends Operand<S>, B extends Beside<S, A>>(a: A, b: B) => Combined<A | B>;
type Remainder = <A extends Operand<NumericScalar>, B extends Beside<NumericScalar, A>>(
  dividend: A,
  divisor: B,
) => Combined<A | B>;
type Angle = <A extends Float, B extends Beside<'f32', A>>(y: A, x: B) => Combined<A | B>;
type Power = <A extends Float, B extends Beside<'f32', A>>(base: A, exponent: B) => Combined<A | B>;
type Step = <A extends Float, B extends Beside<'f32', A>>(edge: A, x: B) => Combined<A | B>;
type Clamp = <
  A extends Operand<NumericScalar>,
  B extends Beside<NumericScalar, A>,
  C extends Beside<NumericScalar, A | B>,
>(
  x: A,
  low: B,
  high: C,
) => Combined<A | B | C>;
type Mix = <A extends Float, B extends Beside<'f32', A>, C extends Beside<'f32', A | B>>(
  from: A,
  to: B,
  amount: C,
) => Combined<A | B | C>;
type Smoothstep = <A extends Float, B extends Beside<'f32', A>, C extends Beside<'f32', A | B>>(
  edge0: A,
  edge1: B,
  x: C,
) => Combined<A | B | C>;
type Comparison<S extends Scalar = NumericScalar> = <A extends Operand<S>, B extends Beside<S, A>>(
  a: A,
  b: B,
) => Joined<'bool', A | B>;
type Retyping<From extends Scalar, To extends Scalar> = <A extends Operand<From>>(x: A) => Joined<To, A>;
type Derivative = <A extends Float>(x: A) => Vector<'f32', SizeOf<A>, Rate>;
type Measure = <A extends Float, B extends Like<A>>(a: A, b: B) => Vector<'f32', 1, RateOf<A | B>>;
type Fixed<From extends Scalar, Takes extends Size, To extends Scalar, Gives extends Size> = <
  A extends Operand<From, Takes>,
>(
  x: A,
) => Vector<To, Gives, RateOf<A>>;

function builtin<Signature>(name: BuiltinName, spelling: string = name): Signature {
  return ((...operands: unknown[]) => wrap(operate(name, operands, spelling))) as Signature;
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

export const radians = builtin<Unary>('radians');
export const degrees = builtin<Unary>('degrees');
export const sin = builtin<Unary>('sin');
export const cos = builtin<Unary>('cos');
export const tan = builtin<Unary>('tan');
export const asin = builtin<Unary>('asin');
export const acos = builtin<Unary>('acos');
export const sinh = builtin<Unary>('sinh');
export const cosh = builtin<Unary>('cosh');
export const tanh = builtin<Unary>('tanh');
export const asinh = builtin<Unary>('asinh');
export const acosh = builtin<Unary>('acosh');
export const atanh = builtin<Unary>('atanh');
/** The angle of `y / x`; with two operands, of the point (x, y). */
export const atan = ((...operands: unknown[]) =>
  wrap(operate(operands.length === 2 ? 'atan2' : 'atan', operands, 'atan'))) as Unary & Angle;

/** Undefined for a negative base. */
export const pow = builtin<Power>('pow');
export const exp = builtin<Unary>('exp');
export const log = builtin<Unary>('log');
export const exp2 = builtin<Unary>('exp2');
export const log2 = builtin<Unary>('log2');
export const sqrt = builtin<Unary>('sqrt');
export const inversesqrt = builtin<Unary>('inversesqrt');

export const abs = builtin<Unary<'f32' | 'i32'>>('abs');
export const sign = builtin<Unary<'f32' | 'i32'>>('sign');
export const floor = builtin<Unary>('floor');
export const ceil = builtin<Unary>('ceil');
export const trunc = builtin<Unary>('trunc');
export const fract = builtin<Unary>('fract');
export const roundEven = builtin<Unary>('roundEven');
/** Halves go to the even neighbour on every target. */
export const round = builtin<Unary>('roundEven', 'round');
/** The remainder with the sign of the divisor. */
export const mod = builtin<Remainder>('mod');
/** The remainder with the sign of the dividend. */
export const rem = builtin<Remainder>('rem');
export const min = builtin<Binary<NumericScalar>>('min');
export const max = builtin<Binary<NumericScalar>>('max');
export const clamp = builtin<Clamp>('clamp');
export const mix = builtin<Mix>('mix');
export const step = builtin<Step>('step');
/** Undefined unless the first edge is below the second. */
export const smoothstep = builtin<Smoothstep>('smoothstep');
export const isnan = builtin<Retyping<'f32', 'bool'>>('isnan');
export const isinf = builtin<Retyping<'f32', 'bool'>>('isinf');
export const saturate = ((...operands: unknown[]) =>
  wrap<never>(operate('clamp', [...operands, 0, 1], 'saturate'))) as Unary;

/** Splits a number into its whole and fractional parts, both with its sign. */
export function modf<A extends Float>(x: A): { whole: Joined<'f32', A>; fraction: Joined<'f32', A> } {
  const whole = wrap<Joined<'f32', A>>(operate('trunc', [x], 'modf'));
  return noteMade({ whole, fraction: wrap(operate('sub', [x, whole], 'modf')) });
}

export const floatBitsToInt = builtin<Retyping<'f32', 'i32'>>('floatBitsToInt');
export const floatBitsToUint = builtin<Retyping<'f32', 'u32'>>('floatBitsToUint');
export const intBitsToFloat = builtin<Retyping<'i32', 'f32'>>('intBitsToFloat');
export const uintBitsToFloat = builtin<Retyping<'u32', 'f32'>>('uintBitsToFloat');
export const packSnorm2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packSnorm2x16');
export const packUnorm2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packUnorm2x16');
export const packHalf2x16 = builtin<Fixed<'f32', 2, 'u32', 1>>('packHalf2x16');
export const unpackSnorm2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackSnorm2x16');
export const unpackUnorm2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackUnorm2x16');
export const unpackHalf2x16 = builtin<Fixed<'u32', 1, 'f32', 2>>('unpackHalf2x16');

export const length = geometric<Fixed<'f32', Size, 'f32', 1>>('length');
export const distance = geometric<Measure>('distance');
export const dot = geometric<Measure>('dot');
/** Undefined for a vector of length zero. */
export const normalize = geometric<Unary>('normalize');
export const cross =
  builtin<
    <A extends Typed<VectorShape<'f32', 3>>, B extends Typed<VectorShape<'f32', 3>>>(a: A, b: B) => Joined<'f32', A | B>
  >('cross');
export const reflect =
  geometric<<A extends Float, B extends Like<A>>(incident: A, normal: B) => Joined<'f32', A | B>>('reflect');
export const refract =
  geometric<
    <A extends Float, B extends Like<A>, C extends Operand<'f32', 1>>(
      incident: A,
      normal: B,
      eta: C,
    ) => Joined<'f32', A | B | C>
  >('refract');
export const faceforward =
  geometric<
    <A extends Float, B extends Like<A>, C extends Like<A>>(
      normal: A,
      incident: B,
      reference: C,
    ) => Joined<'f32', A | B | C>
  >('faceforward');

export const transpose =
  builtin<
    <Columns extends VectorSize, Rows extends VectorSize, R extends Rate>(
      matrix: Matrix<Columns, Rows, R>,
    ) => Matrix<Rows, Columns, R>
  >('transpose');
export const determinant =
  builtin<<R extends Rate>(matrix: Typed<SquareShape, R>) => Vector<'f32', 1, R>>('determinant');
export const inverse = builtin<<M extends Typed<SquareShape>>(matrix: M) => M>('inverse');
export const outerProduct =
  builtin<
    <Rows extends VectorSize, Columns extends VectorSize, R extends Rate, Q extends Rate>(
      column: Typed<VectorShape<'f32', Rows>, R>,
      row: Typed<VectorShape<'f32', Columns>, Q>,
    ) => Matrix<Columns, Rows, R | Q>
  >('outerProduct');

export function matrixCompMult<Columns extends VectorSize, Rows extends VectorSize, R extends Rate, Q extends Rate>(
  a: Matrix<Columns, Rows, R>,
  b: Matrix<Columns, Rows, Q>,
): Matrix<Columns, Rows, R | Q> {
  return wrap(byColumns('mul', a, [b], 'matrixCompMult'));
}

export const lessThan = builtin<Comparison>('lt', 'lessThan');
export const lessThanEqual = builtin<Comparison>('le', 'lessThanEqual');
export const greaterThan = builtin<Comparison>('gt', 'greaterThan');
export const greaterThanEqual = builtin<Comparison>('ge', 'greaterThanEqual');
export const equal = builtin<Comparison<Scalar>>('eq', 'equal');
export const notEqual = builtin<Comparison<Scalar>>('ne', 'notEqual');
export const any = builtin<Fixed<'bool', VectorSize, 'bool', 1>>('any');
export const all = builtin<Fixed<'bool', VectorSize, 'bool', 1>>('all');
export const not = builtin<Retyping<'bool', 'bool'>>('not');

/** Derivatives keep the author's line, since the compiler may have to report on them. */
function derivative(name: BuiltinName): Derivative {
  return (x) => {
    const recorder = requireRecorder(`\`${name}\``);
    return wrap(recorder.withOrigin(recorder.newOrigin(), () => operate(name, [x])));
  };
}

export const dFdx = derivative('dFdx');
/** Y runs down the screen on every target. */
export const dFdy = derivative('dFdy');
export const fwidth = derivative('fwidth');
