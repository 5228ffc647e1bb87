/**
 * The static types of shader values. Each carries a shape and a rate; neither exists at run time.
 *
 * A uniform value has the rate `'uniform'`, and a varying one the whole of `Rate`. So uniform is a subtype of varying,
 * and the rate of a result is the union of its operands' rates.
 */

/** Whether a value is the same for a whole draw, or may differ between vertices or pixels. */
export type Rate = 'uniform' | 'varying';
/** The type of a component. */
export type Scalar = 'f32' | 'i32' | 'u32' | 'bool';
/** The component types that have arithmetic. */
export type NumericScalar = Exclude<Scalar, 'bool'>;
/** The component types that have bit operations. */
export type IntegerScalar = 'i32' | 'u32';
/** The number of components of a vector. */
export type VectorSize = 2 | 3 | 4;
/** The number of components of a vector or a scalar. */
export type Size = 1 | VectorSize;

declare const shape: unique symbol;
declare const rate: unique symbol;

/** Any shader value with the shape `D` and the rate `R`. */
export interface Typed<out D = Shape, out R extends Rate = Rate> {
  readonly [shape]: D;
  readonly [rate]: R;
}

/** The shape of a vector, or with size 1 of a scalar. */
export interface VectorShape<S extends Scalar = Scalar, N extends Size = Size> {
  readonly scalar: S;
  readonly size: N;
}

/** The shape of a matrix. */
export interface MatrixShape<Columns extends VectorSize = VectorSize, Rows extends VectorSize = VectorSize> {
  readonly columns: Columns;
  readonly rows: Rows;
}

/** The shape of an array. */
export interface ArrayShape<Element = Shape> {
  readonly element: Element;
}

/** The shape of a struct. */
export interface StructShape<Fields = { readonly [name: string]: Shape }> {
  readonly fields: Fields;
}

/** A shader type, as `tsc` sees it. */
export type Shape = VectorShape | MatrixShape | ArrayShape<unknown> | StructShape<unknown>;

/** The value type of a shape. */
export type ValueOf<D, R extends Rate = Rate> =
  D extends VectorShape<infer S, infer N>
    ? Vector<S, N, R>
    : D extends MatrixShape<infer Columns, infer Rows>
      ? Matrix<Columns, Rows, R | 'uniform'>
      : D extends ArrayShape<infer Element>
        ? ArrayValue<Element, R | 'uniform'>
        : D extends StructShape<infer Fields>
          ? StructValue<Fields, R | 'uniform'>
          : never;

/** What is accepted where a shape is expected: a value of it, or for a vector also a scalar or a literal. */
export type Input<D> = D extends VectorShape<infer S, infer N> ? Operand<S, N | 1> : Typed<D>;

/** A scalar or a vector, or a JavaScript literal in its place. */
export type Operand<S extends Scalar = Scalar, N extends Size = Size, R extends Rate = Rate> =
  Typed<VectorShape<S, N>, R> | (S extends 'bool' ? boolean : number);

/** An integer scalar, or a JavaScript number in its place. */
export type Index<R extends Rate = Rate> = Operand<IntegerScalar, 1, R>;

// These match on one key at a time. Matching `Typed` whole would leave them unresolved in code that is generic in a rate.
interface Shaped<D> {
  readonly [shape]: D;
}

/** The shape of a value or a literal. */
export type ShapeOf<X> =
  X extends Shaped<infer D> ? D : X extends boolean ? VectorShape<'bool', 1> : VectorShape<'f32', 1>;
/** The rate of a value. A literal is uniform. */
export type RateOf<X> = X extends { readonly [rate]: infer R extends Rate } ? R : 'uniform';
/** The number of components of a value. A literal has one. */
export type SizeOf<X> = X extends Shaped<VectorShape<Scalar, infer N>> ? N : 1;

type ScalarsOf<X> = X extends Shaped<VectorShape<infer S>> ? S : never;

/** The scalar type of the shader values among `X`, or `Otherwise` when they are all literals. */
export type ScalarOf<X, Otherwise extends Scalar = 'f32'> = [ScalarsOf<X>] extends [never] ? Otherwise : ScalarsOf<X>;

/** The size of the result of an operation on operands of the sizes `N`. */
export type Widest<N extends Size> = [N] extends [1] ? 1 : Exclude<N, 1>;

/** The sizes that can meet operands of size `N`. */
export type Fitting<N extends Size> = [N] extends [1] ? Size : N | 1;

/** The scalar or vector type with these components: `Vector<'f32', 3, Rate>` is `Vec3`. */
export type Vector<S extends Scalar, N extends Size, R extends Rate> = {
  // Going through the aliases makes an editor show `Vec3`, and not the interface behind it.
  f32: { 1: F32<R>; 2: Vec2<R>; 3: Vec3<R>; 4: Vec4<R> };
  i32: { 1: I32<R>; 2: IVec2<R>; 3: IVec3<R>; 4: IVec4<R> };
  u32: { 1: U32<R>; 2: UVec2<R>; 3: UVec3<R>; 4: UVec4<R> };
  bool: { 1: Bool<R>; 2: BVec2<R>; 3: BVec3<R>; 4: BVec4<R> };
}[S][N];

/** The result of a component-wise operation on the operands `X`. */
export type Joined<S extends Scalar, X> = Vector<S, Widest<SizeOf<X>>, RateOf<X>>;

type Method<Takes extends Scalar, S extends Scalar, N extends Size, R extends Rate, Gives extends Scalar = S> = <
  B extends Operand<S, Fitting<N>>,
>(
  this: Typed<VectorShape<Takes>>,
  other: B,
) => Vector<Gives, Widest<N | SizeOf<B>>, R | RateOf<B>>;

type UnaryMethod<Takes extends Scalar, S extends Scalar, N extends Size, R extends Rate> = (
  this: Typed<VectorShape<Takes>>,
) => Vector<S, N, R>;

type RowTimesMatrix<N extends Size, R extends Rate> = <Columns extends VectorSize, Q extends Rate>(
  this: Typed<VectorShape<'f32'>>,
  matrix: Typed<MatrixShape<Columns, N & VectorSize>, Q>,
) => Vector<'f32', Columns, R | Q>;

/** The methods of every scalar and vector, which stand for its operators. They work on each component. */
export interface Operators<S extends Scalar, N extends Size, R extends Rate> extends Typed<VectorShape<S, N>, R> {
  /** `a + b`. A scalar or a literal on either side goes with each component. */
  readonly add: Method<NumericScalar, S, N, R>;
  readonly sub: Method<NumericScalar, S, N, R>;
  /** Multiplies each component. With a matrix, this vector is a row. */
  readonly mul: RowTimesMatrix<N, R> & Method<NumericScalar, S, N, R>;
  /** Integer division truncates. */
  readonly div: Method<NumericScalar, S, N, R>;
  /** The remainder with the sign of the divisor. */
  readonly mod: Method<NumericScalar, S, N, R>;
  /** The remainder with the sign of the dividend. */
  readonly rem: Method<NumericScalar, S, N, R>;
  readonly neg: UnaryMethod<'f32' | 'i32', S, N, R>;
  /** `1 - x`. */
  readonly oneMinus: UnaryMethod<NumericScalar, S, N, R>;

  /** `a < b`. `le`, `gt` and `ge` are `<=`, `>` and `>=`. */
  readonly lt: Method<NumericScalar, S, N, R, 'bool'>;
  readonly le: Method<NumericScalar, S, N, R, 'bool'>;
  readonly gt: Method<NumericScalar, S, N, R, 'bool'>;
  readonly ge: Method<NumericScalar, S, N, R, 'bool'>;
  /** `a == b`. `ne` is `!=`. */
  readonly eq: Method<Scalar, S, N, R, 'bool'>;
  readonly ne: Method<Scalar, S, N, R, 'bool'>;

  /** Both sides are always computed, as they are for `or`. */
  readonly and: Method<'bool', S, N, R>;
  readonly or: Method<'bool', S, N, R>;
  readonly not: UnaryMethod<'bool', S, N, R>;

  /** `a & b`. `bitOr`, `bitXor` and `bitNot` are `|`, `^` and `~`. */
  readonly bitAnd: Method<IntegerScalar, S, N, R>;
  readonly bitOr: Method<IntegerScalar, S, N, R>;
  readonly bitXor: Method<IntegerScalar, S, N, R>;
  readonly bitNot: UnaryMethod<IntegerScalar, S, N, R>;
  /** The count is taken modulo 32. */
  readonly shiftLeft: Method<IntegerScalar, S, N, R>;
  readonly shiftRight: Method<IntegerScalar, S, N, R>;

  /** Names the value in the generated code. */
  named(name: string): this;
}

type Words<Letter extends string> = {
  1: Letter;
  2: `${Letter}${Letter}`;
  3: `${Letter}${Letter}${Letter}`;
  4: `${Letter}${Letter}${Letter}${Letter}`;
};

type Swizzles<Axis extends string, Channel extends string, N extends Size, S extends Scalar, R extends Rate> = {
  readonly [Name in Words<Axis>[N] | Words<Channel>[N]]: Vector<S, N, R>;
};

type AllSwizzles<Axis extends string, Channel extends string, S extends Scalar, R extends Rate> = Swizzles<
  Axis,
  Channel,
  1,
  S,
  R
> &
  Swizzles<Axis, Channel, 2, S, R> &
  Swizzles<Axis, Channel, 3, S, R> &
  Swizzles<Axis, Channel, 4, S, R>;

interface Indexable<Part, R extends Rate> {
  /** A computed index is clamped to the range; a constant one must be in it. */
  at<I extends Index>(index: I): ValueOf<Part, R | RateOf<I>>;
}

/** A scalar of any component type. It has the `Operators`. */
export interface ScalarValue<in out S extends Scalar, out R extends Rate> extends Operators<S, 1, R> {}

/** Two components of any type, with the `Operators`, `at` and every swizzle, such as `.yx`. */
export interface Vector2<in out S extends Scalar, out R extends Rate>
  extends Operators<S, 2, R>, Indexable<VectorShape<S, 1>, R>, AllSwizzles<'x' | 'y', 'r' | 'g', S, R> {}

/** Three components of any type, with the `Operators`, `at` and every swizzle, such as `.rgb`. */
export interface Vector3<in out S extends Scalar, out R extends Rate>
  extends Operators<S, 3, R>, Indexable<VectorShape<S, 1>, R>, AllSwizzles<'x' | 'y' | 'z', 'r' | 'g' | 'b', S, R> {}

/** Four components of any type, with the `Operators`, `at` and every swizzle, such as `.xyz`. */
export interface Vector4<in out S extends Scalar, out R extends Rate>
  extends
    Operators<S, 4, R>,
    Indexable<VectorShape<S, 1>, R>,
    AllSwizzles<'x' | 'y' | 'z' | 'w', 'r' | 'g' | 'b' | 'a', S, R> {}

/** A matrix of floats. It is column-major, so `at` gives a column. */
export interface Matrix<in out Columns extends VectorSize, in out Rows extends VectorSize, out R extends Rate>
  extends Typed<MatrixShape<Columns, Rows>, R>, Indexable<VectorShape<'f32', Rows>, R> {
  add<Q extends Rate>(other: Typed<MatrixShape<Columns, Rows>, Q>): Matrix<Columns, Rows, R | Q>;
  sub<Q extends Rate>(other: Typed<MatrixShape<Columns, Rows>, Q>): Matrix<Columns, Rows, R | Q>;
  mul<Others extends VectorSize, Q extends Rate>(
    other: Typed<MatrixShape<Others, Columns>, Q>,
  ): Matrix<Others, Rows, R | Q>;
  mul<Q extends Rate = 'uniform'>(factor: Operand<'f32', 1, Q>): Matrix<Columns, Rows, R | Q>;
  mul<Q extends Rate>(column: Typed<VectorShape<'f32', Columns>, Q>): Vector<'f32', Rows, R | Q>;
  div<Q extends Rate = 'uniform'>(divisor: Operand<'f32', 1, Q>): Matrix<Columns, Rows, R | Q>;
  neg(): Matrix<Columns, Rows, R>;
  named(name: string): this;
}

/** An array in a shader. Its length is fixed. */
export interface ArrayValue<Element, R extends Rate> extends Typed<ArrayShape<Element>, R>, Indexable<Element, R> {
  readonly length: number;
  named(name: string): this;
}

/** A struct in a shader. Its fields are properties. */
export type StructValue<Fields, R extends Rate> = Typed<StructShape<Fields>, R> & {
  readonly [Name in keyof Fields]: ValueOf<Fields[Name], R>;
};

/** A 32-bit float. `F32` takes either rate, and `F32<'uniform'>` only a uniform value. So do the other value types. */
export type F32<R extends Rate = Rate> = ScalarValue<'f32', R | 'uniform'>;
/** A vector of two floats. */
export type Vec2<R extends Rate = Rate> = Vector2<'f32', R | 'uniform'>;
/** A vector of three floats. */
export type Vec3<R extends Rate = Rate> = Vector3<'f32', R | 'uniform'>;
/** A vector of four floats. */
export type Vec4<R extends Rate = Rate> = Vector4<'f32', R | 'uniform'>;

/** A signed 32-bit integer. */
export type I32<R extends Rate = Rate> = ScalarValue<'i32', R | 'uniform'>;
/** A vector of two signed integers. */
export type IVec2<R extends Rate = Rate> = Vector2<'i32', R | 'uniform'>;
/** A vector of three signed integers. */
export type IVec3<R extends Rate = Rate> = Vector3<'i32', R | 'uniform'>;
/** A vector of four signed integers. */
export type IVec4<R extends Rate = Rate> = Vector4<'i32', R | 'uniform'>;

/** An unsigned 32-bit integer. */
export type U32<R extends Rate = Rate> = ScalarValue<'u32', R | 'uniform'>;
/** A vector of two unsigned integers. */
export type UVec2<R extends Rate = Rate> = Vector2<'u32', R | 'uniform'>;
/** A vector of three unsigned integers. */
export type UVec3<R extends Rate = Rate> = Vector3<'u32', R | 'uniform'>;
/** A vector of four unsigned integers. */
export type UVec4<R extends Rate = Rate> = Vector4<'u32', R | 'uniform'>;

/** A bool in a shader. Test it with `select`, `when` or `uniformIf`, never with `if`. */
export type Bool<R extends Rate = Rate> = ScalarValue<'bool', R | 'uniform'>;
/** A vector of two bools. */
export type BVec2<R extends Rate = Rate> = Vector2<'bool', R | 'uniform'>;
/** A vector of three bools. */
export type BVec3<R extends Rate = Rate> = Vector3<'bool', R | 'uniform'>;
/** A vector of four bools. */
export type BVec4<R extends Rate = Rate> = Vector4<'bool', R | 'uniform'>;

/** A matrix of two columns and two rows. */
export type Mat2<R extends Rate = Rate> = Matrix<2, 2, R | 'uniform'>;
/** A matrix of three columns and three rows. */
export type Mat3<R extends Rate = Rate> = Matrix<3, 3, R | 'uniform'>;
/** A matrix of four columns and four rows. */
export type Mat4<R extends Rate = Rate> = Matrix<4, 4, R | 'uniform'>;
