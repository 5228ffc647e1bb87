/** Constructors of scalars, vectors and matrices. They are also the only conversions. */

import {
  componentCount,
  F32,
  filled,
  matrixType,
  partType,
  times,
  vectorType,
  type MatrixType,
  type Value,
  type VectorType,
} from '@mordant/ir';
import { fail, failType } from '../errors.js';
import { describeOperand, literal, toValue } from '../recording/operands.js';
import { builder } from '../recording/recorder.js';
import { termOf } from '../recording/term.js';
import { wrap } from './objects.js';
import { schema, type Schema } from './schema.js';
import type {
  Matrix,
  MatrixShape,
  Operand,
  RateOf,
  Scalar,
  Size,
  SizeOf,
  Typed,
  Vector,
  VectorShape,
  VectorSize,
} from './types.js';

type Slots = { 0: [0]; 1: [0]; 2: [0, 0]; 3: [0, 0, 0]; 4: [0, 0, 0, 0] };

type UpTo = { 1: 1; 2: 1 | 2; 3: 1 | 2 | 3; 4: Size };

type SlotsFilled<Parts> = Parts extends readonly [infer First, ...infer Rest]
  ? [...Slots[SizeOf<First>], ...SlotsFilled<Rest>]
  : [];

/** Refuses a list of parts whose components do not add up. A formula or a spread of unknown length is checked by the build. */
type Filling<Parts extends readonly unknown[], N extends Size> = number extends Parts['length']
  ? unknown
  : SlotsFilled<Parts>['length'] extends (0 extends SizeOf<Parts[number]> ? UpTo[N] : N | 1)
    ? unknown
    : { readonly componentsMustNumber: N };

/** Takes scalars and vectors whose components add up to its size, or one scalar for all. It converts their types. */
export interface VectorConstructor<S extends Scalar, N extends Size> extends Schema<VectorShape<S, N>> {
  <Parts extends readonly Operand[]>(...parts: Parts & Filling<Parts, N>): Vector<S, N, RateOf<Parts[number]>>;
}

/** Takes columns, all the components column by column, one number for the diagonal, or another matrix to crop or extend. */
export interface MatrixConstructor<Columns extends VectorSize, Rows extends VectorSize> extends Schema<
  MatrixShape<Columns, Rows>
> {
  <Parts extends readonly Operand<'f32', 1 | Rows>[] | readonly [Typed<MatrixShape>]>(
    ...parts: Parts
  ): Matrix<Columns, Rows, RateOf<Parts[number]> | 'uniform'>;
}

function toPart(operand: unknown, scalar: Scalar): Value {
  if (!termOf(operand)) {
    if (typeof operand === 'boolean' && scalar !== 'bool') return literal(Number(operand), scalar);
    return literal(typeof operand === 'number' && scalar === 'bool' ? operand !== 0 : operand, scalar);
  }
  const value = toValue(operand);
  if (value.type.kind === 'vector') return value;
  return fail(
    'type-mismatch',
    `A vector cannot be made from ${value.type.name}.`,
    'Take a part of it first, with `.at()` or a field.',
  );
}

function failCount(type: VectorType | MatrixType, parts: readonly unknown[]): never {
  const given = parts.map(describeOperand).join(', ');
  return failType(
    'type-mismatch',
    `${type.name} cannot be made from (${given}).`,
    `Give exactly ${componentCount(type)} components, or one scalar. A swizzle such as \`.xy\` shortens a vector.`,
  );
}

function constructVector(type: VectorType, parts: readonly unknown[]): Value {
  const values = parts.map((part) => builder().convert(toPart(part, type.scalar), type.scalar));
  const count = values.reduce((sum, value) => sum + componentCount(value.type), 0);
  if (count === 1) return builder().splat(values[0]!, type.size);
  if (count !== type.size) return failCount(type, parts);
  return values.length === 1 ? values[0]! : builder().construct(type, values);
}

function constructMatrix(type: MatrixType, parts: readonly unknown[]): Value {
  const build = builder();
  const column = partType(type, 0);
  const values = parts.map((part) => toValue(part));
  const fromComponents = (component: (column: number, row: number) => Value): Value =>
    build.construct(
      type,
      times(type.columns, (c) =>
        build.construct(
          column,
          times(type.rows, (r) => component(c, r)),
        ),
      ),
    );
  const [first] = values;
  const all = (test: (value: Value) => boolean, count: number): boolean =>
    values.length === count && values.every(test);

  if (all((value) => value.type === column, type.columns)) return build.construct(type, values);
  if (all((value) => value.type === F32, componentCount(type)))
    return fromComponents((c, r) => values[c * type.rows + r]!);
  if (first && all((value) => value.type === F32, 1)) {
    return fromComponents((c, r) => (c === r ? first : filled(F32, 0)));
  }
  if (first?.type.kind !== 'matrix' || values.length > 1) return failCount(type, parts);
  const { columns, rows } = first.type;
  return fromComponents((c, r) =>
    c < columns && r < rows ? build.extract(build.extract(first, c), r) : filled(F32, Number(c === r)),
  );
}

function vector<S extends Scalar, N extends Size>(scalar: S, size: N): VectorConstructor<S, N> {
  const type = vectorType(scalar, size);
  return schema(type, (...parts: unknown[]) => wrap(constructVector(type, parts)));
}

function matrix<Columns extends VectorSize, Rows extends VectorSize>(
  columns: Columns,
  rows: Rows,
): MatrixConstructor<Columns, Rows> {
  const type = matrixType(columns, rows);
  return schema(type, (...parts: unknown[]) => wrap(constructMatrix(type, parts)));
}

/** Makes a float, or converts a scalar to one. */
export const f32 = vector('f32', 1);
/** Makes a vector of two floats. */
export const vec2 = vector('f32', 2);
/** Makes a vector of three floats. */
export const vec3 = vector('f32', 3);
/** Makes a vector of four floats. */
export const vec4 = vector('f32', 4);

/** Makes a signed integer, or converts a scalar to one. */
export const i32 = vector('i32', 1);
/** Makes a vector of two signed integers. */
export const ivec2 = vector('i32', 2);
/** Makes a vector of three signed integers. */
export const ivec3 = vector('i32', 3);
/** Makes a vector of four signed integers. */
export const ivec4 = vector('i32', 4);

/** Makes an unsigned integer, or converts a scalar to one. */
export const u32 = vector('u32', 1);
/** Makes a vector of two unsigned integers. */
export const uvec2 = vector('u32', 2);
/** Makes a vector of three unsigned integers. */
export const uvec3 = vector('u32', 3);
/** Makes a vector of four unsigned integers. */
export const uvec4 = vector('u32', 4);

/** Makes a bool. A number is true unless it is 0. */
export const bool = vector('bool', 1);
/** Makes a vector of two bools. */
export const bvec2 = vector('bool', 2);
/** Makes a vector of three bools. */
export const bvec3 = vector('bool', 3);
/** Makes a vector of four bools. */
export const bvec4 = vector('bool', 4);

/** Makes a matrix of two columns and two rows. */
export const mat2 = matrix(2, 2);
/** Makes a matrix of two columns and three rows. */
export const mat2x3 = matrix(2, 3);
/** Makes a matrix of two columns and four rows. */
export const mat2x4 = matrix(2, 4);
/** Makes a matrix of three columns and two rows. */
export const mat3x2 = matrix(3, 2);
/** Makes a matrix of three columns and three rows. */
export const mat3 = matrix(3, 3);
/** Makes a matrix of three columns and four rows. */
export const mat3x4 = matrix(3, 4);
/** Makes a matrix of four columns and two rows. */
export const mat4x2 = matrix(4, 2);
/** Makes a matrix of four columns and three rows. */
export const mat4x3 = matrix(4, 3);
/** Makes a matrix of four columns and four rows. */
export const mat4 = matrix(4, 4);
