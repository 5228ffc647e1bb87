/**
 * The static types of shader values. Each carries a shape and a rate; neither exists at run time.
 *
 * A uniform value has the rate `'uniform'`, and a varying one the whole of `Rate`. So uniform is a subtype of varying,
 * and the rate of a result is the union of its operands' rates.
 *
 * `tsc` allows arithmetic only on a `number`, and calls its result a `number`. So every numeric value is declared to be
 * one, and a plain `number` may be a formula of any shape. What is computed from such a formula is an `AnyVector`,
 * unless another operand shows its size. The build checks what `tsc` cannot see.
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

/** A plain number, or a formula such as `a * b`, which `tsc` takes for one. No typed shader value is a `Literal`. */
export type Literal = number & { readonly [shape]?: never };

/** A value of the type `V`, or a formula in its place. Use it for what a helper takes. */
export type Formula<V> = V | Literal;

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
    ? Vector<SeenScalar<S>, SeenSize<N>, R>
    : D extends MatrixShape<infer Columns, infer Rows>
      ? Matrix<Columns, Rows, R | 'uniform'>
      : D extends ArrayShape<infer Element>
        ? ArrayValue<Element, R | 'uniform'>
        : D extends StructShape<infer Fields>
          ? StructValue<Fields, R | 'uniform'>
          : never;

/** What is accepted where a shape is expected: a value of it, or for a vector also a scalar or a literal. */
export type Input<D> =
  D extends VectorShape<infer S, infer N>
    ? Operand<Accepted<S>, [N] extends [never] ? Size : N | 1>
    : D extends MatrixShape
      ? Formula<Typed<D>>
      : Typed<D>;

/** A scalar or a vector, or a JavaScript literal or a formula in its place. */
export type Operand<S extends Scalar = Scalar, N extends Size = Size, R extends Rate = Rate> =
  (('bool' extends S ? unknown : number) & Typed<VectorShape<S, N>, R>) | (S extends 'bool' ? boolean : Literal);

/**
 * No value has this type. `tsc` explains a wrong argument by the member of a union that shares most keys with it, and
 * this one takes a single line to explain, where a shape takes five.
 */
export interface Mismatch extends Record<keyof number | typeof shape | typeof rate | 'named', unknown> {
  readonly 'a size and type that fit': never;
}

/** An `Operand` that must fit another. */
export type Matching<S extends Scalar, N extends Size> = Operand<S, N> | Mismatch;

/** An integer scalar, or a JavaScript number in its place. */
export type Index<R extends Rate = Rate> = Operand<IntegerScalar, 1, R>;

/** A value with the shape `D`. Matching `Typed` whole would leave a type unresolved in code that is generic in a rate. */
export interface Shaped<D> {
  readonly [shape]: D;
}

// What only the build knows is `never` in a shape, which fits any other. To `Vector` it is the size 0, or the type 'any'.
type Accepted<S extends Scalar> = [S] extends [never] ? Scalar : S;
type SeenSize<N extends Size> = [N] extends [never] ? 0 : N;
type SeenScalar<S extends Scalar> = [S] extends [never] ? 'any' : S;

/** The shape of a value or a literal. */
export type ShapeOf<X> =
  X extends Shaped<infer D>
    ? D
    : X extends boolean
      ? VectorShape<'bool', 1>
      : number extends X
        ? VectorShape<never, never>
        : VectorShape<'f32', 1>;
/** The rate of a value. A literal is uniform, and so is a formula as far as `tsc` can tell. */
export type RateOf<X> = X extends { readonly [rate]: infer R extends Rate } ? R : 'uniform';
/** The number of components of a value, or 0 where `tsc` cannot see it. A literal has one, and a `number` has `OfNumber`. */
export type SizeOf<X, OfNumber extends 0 | 1 = 0> =
  X extends Shaped<VectorShape<Scalar, infer N>> ? SeenSize<N> : number extends X ? OfNumber : 1;

type ScalarsOf<X> = X extends Shaped<VectorShape<infer S>> ? S : never;

/** The scalar type of the shader values among `X`, or `Otherwise` when none of them shows it. */
export type ScalarOf<X, Otherwise extends Scalar | 'any' = 'f32'> = [ScalarsOf<X>] extends [never]
  ? Otherwise
  : ScalarsOf<X>;

/** The scalar type of an operation that also takes integers, on the operands `X`. */
export type CommonScalar<X> = ScalarOf<X, 0 extends SizeOf<X> ? 'any' : 'f32'>;

/** The size of the result of an operation on operands of the sizes `N`. */
export type Widest<N extends Size | 0> = [N] extends [0 | 1] ? (0 extends N ? 0 : 1) : Exclude<N, 0 | 1>;

/** The sizes that can meet operands of size `N`. */
export type Fitting<N extends Size | 0> = [N] extends [0 | 1] ? Size : Exclude<N, 0> | 1;

/** The scalar or vector type with these components: `Vector<'f32', 3, Rate>` is `Vec3`. */
export type Vector<S extends Scalar | 'any', N extends Size | 0, R extends Rate> = S extends 'f32'
  ? BySize<N, AnyVector<'f32', R>, F32<R>, Vec2<R>, Vec3<R>, Vec4<R>>
  : S extends 'i32'
    ? BySize<N, AnyVector<'i32', R>, I32<R>, IVec2<R>, IVec3<R>, IVec4<R>>
    : S extends 'u32'
      ? BySize<N, AnyVector<'u32', R>, U32<R>, UVec2<R>, UVec3<R>, UVec4<R>>
      : S extends 'bool'
        ? BySize<N, AnyVector<'bool', R>, Bool<R>, BVec2<R>, BVec3<R>, BVec4<R>>
        : AnyVector<never, R>;

// Going through the aliases makes an editor show `Vec3`, and not the parts behind it. A table would be shorter, but to
// compare with one of its entries in generic code, `tsc` intersects them all, which takes minutes.
type BySize<N, Any, One, Two, Three, Four> = N extends 1
  ? One
  : N extends 2
    ? Two
    : N extends 3
      ? Three
      : N extends 4
        ? Four
        : Any;

/**
 * The result of a component-wise operation on the operands `X`. `Main` are those that GLSL takes the size from, such as
 * the `x` of `clamp`. If they are typed, a `number` among the others counts as a scalar.
 */
export type Joined<S extends Scalar | 'any', X, Main = X> = Vector<
  S,
  Widest<SizeOf<Main> | SizeOf<X, Main extends Shaped<unknown> ? 1 : 0>>,
  RateOf<X>
>;

/** Methods are the fully typed way to write, so to them a `number` is a scalar. */
type Result<S extends Scalar, N extends Size, R extends Rate, B> = Vector<
  SeenScalar<S>,
  Widest<SeenSize<N> | SizeOf<B, 1>>,
  R | RateOf<B>
>;

// The variances are stated so that `tsc` does not measure them, through every method of every result.
type Method<
  in out Takes extends Scalar,
  in out S extends Scalar,
  in out N extends Size,
  out R extends Rate,
  in out Gives extends Scalar = S,
> = <B extends Matching<Accepted<S>, Fitting<N>>>(this: Typed<VectorShape<Takes>>, other: B) => Result<Gives, N, R, B>;

type UnaryMethod<in out Takes extends Scalar, in out S extends Scalar, in out N extends Size, out R extends Rate> = (
  this: Typed<VectorShape<Takes>>,
) => Vector<SeenScalar<S>, SeenSize<N>, R>;

/** What a vector can be multiplied by: an operand that fits it, or for floats a matrix with as many rows. */
export type Factor<S extends Scalar, N extends Size> =
  Matching<Accepted<S>, Fitting<N>> | (S extends 'f32' ? Typed<MatrixShape<VectorSize, N & VectorSize>> : never);

/** It has one signature, since `tsc` would explain a wrong argument once for each overload. */
type Product<in out S extends Scalar, in out N extends Size, out R extends Rate> = <B extends Factor<S, N>>(
  this: Typed<VectorShape<NumericScalar>>,
  other: B,
) => [B] extends [Shaped<MatrixShape<infer Columns>>] ? Vector<'f32', Columns, R | RateOf<B>> : Result<S, N, R, B>;

/** The methods of every scalar and vector, which do what its operators do. They work on each component. */
export interface Operators<in out S extends Scalar, in out N extends Size, out R extends Rate> extends Typed<
  VectorShape<S, N>,
  R
> {
  /** `a + b`. A scalar or a literal on either side goes with each component. */
  readonly add: Method<NumericScalar, S, N, R>;
  readonly sub: Method<NumericScalar, S, N, R>;
  /** Multiplies each component. With a matrix, this vector is a row. */
  readonly mul: Product<S, N, R>;
  /** Integer division truncates. */
  readonly div: Method<NumericScalar, S, N, R>;
  /** The remainder with the sign of the divisor. */
  readonly mod: Method<NumericScalar, S, N, R>;
  /** `a % b`: the remainder with the sign of the dividend. */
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

type SwizzleNames<Axis extends string, Channel extends string, N extends Size = Size> =
  Words<Axis>[N] | Words<Channel>[N];

type Swizzles<N extends Size, S extends Scalar | 'any', R extends Rate> = {
  readonly [Name in SwizzleNames<'x' | 'y' | 'z' | 'w', 'r' | 'g' | 'b' | 'a', N>]: Vector<S, N, R>;
};

interface AllSwizzles<in out S extends Scalar, out R extends Rate>
  extends
    Swizzles<1, SeenScalar<S>, R>,
    Swizzles<2, SeenScalar<S>, R>,
    Swizzles<3, SeenScalar<S>, R>,
    Swizzles<4, SeenScalar<S>, R> {}

interface ComponentNames {
  1: never;
  2: 'at' | SwizzleNames<'x' | 'y', 'r' | 'g'>;
  3: 'at' | SwizzleNames<'x' | 'y' | 'z', 'r' | 'g' | 'b'>;
  4: 'at' | SwizzleNames<'x' | 'y' | 'z' | 'w', 'r' | 'g' | 'b' | 'a'>;
}

interface AllComponents<in out S extends Scalar, out R extends Rate>
  extends AllSwizzles<S, R>, Indexable<VectorShape<S, 1>, R> {}

/** The swizzles of a vector, and its `at`. */
export type Components<in out S extends Scalar, in out N extends Size, out R extends Rate> = {
  readonly [Name in ComponentNames[N]]: AllComponents<S, R>[Name];
};

interface Indexable<Part, R extends Rate> {
  /** A computed index is clamped to the range; a constant one must be in it. */
  at<I extends Index>(index: I): ValueOf<Part, R | RateOf<I>>;
}

/** A scalar or a vector, with its `Operators` and `Components`. Unless it holds bools, `tsc` takes it for a `number`. */
export type VectorValue<S extends Scalar, N extends Size, R extends Rate> = (SeenScalar<S> extends 'bool'
  ? unknown
  : number) &
  Operators<S, N, R> &
  Components<S, N, R>;

/** A scalar of any component type. */
export type ScalarValue<S extends Scalar, R extends Rate> = VectorValue<S, 1, R>;
/** Two components of any type, with `at` and every swizzle, such as `.yx`. */
export type Vector2<S extends Scalar, R extends Rate> = VectorValue<S, 2, R>;
/** Three components of any type, with `at` and every swizzle, such as `.rgb`. */
export type Vector3<S extends Scalar, R extends Rate> = VectorValue<S, 3, R>;
/** Four components of any type, with `at` and every swizzle, such as `.xyz`. */
export type Vector4<S extends Scalar, R extends Rate> = VectorValue<S, 4, R>;
/** What a function gives for a formula, whose size `tsc` cannot see. It has every swizzle, and passes for any size. */
export type AnyVector<S extends Scalar = 'f32', R extends Rate = Rate> = (SeenScalar<S> extends 'bool'
  ? unknown
  : number) &
  AnyMembers<S, R | 'uniform'>;

/** A second signature that fits any other lets each method pass for that of a value of any size. */
type Lenient<S extends Scalar, R extends Rate> = {
  readonly [Name in Exclude<keyof Operators<Scalar, Size, Rate>, symbol | 'named'> | 'at']: (Operators<S, never, R> &
    Indexable<VectorShape<S, 1>, R>)[Name] &
    ((other?: unknown) => never);
};

/** The members of an `AnyVector`. */
export interface AnyMembers<in out S extends Scalar, out R extends Rate>
  extends Typed<VectorShape<S, never>, R>, Lenient<S, R>, AllSwizzles<S, R> {
  named(name: string): this;
}

/** A matrix of floats. It is column-major, so `at` gives a column. */
export type Matrix<Columns extends VectorSize, Rows extends VectorSize, R extends Rate> = number &
  MatrixOperators<Columns, Rows, R>;

/** The methods of a matrix. */
export interface MatrixOperators<in out Columns extends VectorSize, in out Rows extends VectorSize, out R extends Rate>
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

type OfNumbers<Item> = [Item] extends [Typed] ? never : unknown;
type Reducer<Sum, Item> = (sum: Sum, item: Item, index: number, items: Item[]) => Formula<Sum>;

// Since a shader value passes for a `number`, `[1, 2].reduce((sum, n) => …, vec3(0))` would match the overload in which
// `sum` is an element of the array. These overloads come first, and match only a shader value with an array of numbers.
declare global {
  interface Array<T> {
    reduce<Sum extends Typed>(this: OfNumbers<T>, callback: Reducer<Sum, T>, initial: Sum): Sum;
    reduceRight<Sum extends Typed>(this: OfNumbers<T>, callback: Reducer<Sum, T>, initial: Sum): Sum;
  }

  interface ReadonlyArray<T> {
    reduce<Sum extends Typed>(this: OfNumbers<T>, callback: Reducer<Sum, T>, initial: Sum): Sum;
    reduceRight<Sum extends Typed>(this: OfNumbers<T>, callback: Reducer<Sum, T>, initial: Sum): Sum;
  }
}
