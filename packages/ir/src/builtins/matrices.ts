/** Built-ins of matrices. Components are flattened column by column. */

import { F32, matrixType, times, vectorType, type MatrixType } from '../types.js';
import { VECTOR_SIZES, type Builtin, type ScalarMath } from './definition.js';
import { dot } from './geometric.js';

const MATRIX_TYPES = VECTOR_SIZES.flatMap((columns) => VECTOR_SIZES.map((rows) => matrixType(columns, rows)));
const SQUARE_TYPES = VECTOR_SIZES.map((size) => matrixType(size, size));

const floats = (size: number): ReturnType<typeof vectorType> => vectorType('f32', size);

const toColumns = <T>(components: readonly T[], rows: number): T[][] =>
  times(components.length / rows, (column) => components.slice(column * rows, (column + 1) * rows));

const transpose = <T>(columns: readonly (readonly T[])[]): T[][] =>
  columns[0]!.map((_, row) => columns.map((column) => column[row]!));

function cofactor<T>(math: ScalarMath<T>, columns: readonly (readonly T[])[], column: number, row: number): T {
  const minor = determinant(
    math,
    columns.toSpliced(column, 1).map((kept) => kept.toSpliced(row, 1)),
  );
  return (column + row) % 2 === 0 ? minor : math.apply('neg', 'f32', minor);
}

function determinant<T>(math: ScalarMath<T>, columns: readonly (readonly T[])[]): T {
  const first = columns[0]!;
  return first.length === 1
    ? first[0]!
    : dot(
        math,
        first,
        first.map((_, row) => cofactor(math, columns, 0, row)),
      );
}

export const MATRICES = {
  /** The linear-algebra product. A vector is a column on the right and a row on the left. */
  matrixMultiply: {
    overloads: MATRIX_TYPES.flatMap((left) => [
      { parameters: [left, floats(left.columns)], result: floats(left.rows) },
      { parameters: [floats(left.rows), left], result: floats(left.columns) },
      ...VECTOR_SIZES.map((columns) => ({
        parameters: [left, matrixType(columns, left.columns)],
        result: matrixType(columns, left.rows),
      })),
    ]),
    cost: 'compound',
    define(math, [left, right], { parameters: [leftType] }) {
      const rows = transpose(toColumns(left!, leftType!.kind === 'matrix' ? leftType!.rows : 1));
      return toColumns(right!, rows[0]!.length).flatMap((column) => rows.map((row) => dot(math, row, column)));
    },
  },
  outerProduct: {
    overloads: MATRIX_TYPES.map((result) => ({ parameters: [floats(result.rows), floats(result.columns)], result })),
    cost: 'compound',
    define: (math, [column, row]) => row!.flatMap((b) => column!.map((a) => math.apply('mul', 'f32', a, b))),
  },
  transpose: {
    overloads: MATRIX_TYPES.map((matrix) => ({
      parameters: [matrix],
      result: matrixType(matrix.rows, matrix.columns),
    })),
    cost: 'move',
    define: (_, [matrix], { result }) => transpose(toColumns(matrix!, (result as MatrixType).columns)).flat(),
  },
  determinant: {
    overloads: SQUARE_TYPES.map((matrix) => ({ parameters: [matrix], result: F32 })),
    cost: 'compound',
    define: (math, [matrix]) => [determinant(math, toColumns(matrix!, Math.sqrt(matrix!.length)))],
  },
  inverse: {
    overloads: SQUARE_TYPES.map((matrix) => ({ parameters: [matrix], result: matrix })),
    cost: 'compound',
    define(math, [matrix]) {
      const columns = toColumns(matrix!, Math.sqrt(matrix!.length));
      const cofactors = columns.map((values, column) => values.map((_, row) => cofactor(math, columns, column, row)));
      const divisor = dot(math, columns[0]!, cofactors[0]!);
      return transpose(cofactors).flatMap((column) => column.map((value) => math.apply('div', 'f32', value, divisor)));
    },
  },
} satisfies Record<string, Builtin>;
