/** Takes values apart and puts them together in HLSL's order, which for a matrix is row by row. */

import { matrixType, times, vectorType, type Builder, type Value } from '@mordant/ir';
import type { Operand } from '../context.js';
import { numeric, sizeOf, type DataType, type Numeric } from '../types.js';

/** The types of a composite's components, rows, items or fields. */
export function partTypesOf(type: DataType): DataType[] {
  if (type.kind === 'struct') return type.fields.map((field) => field.type);
  if (type.kind === 'array') return times(type.length, () => type.item);
  return type.rows > 1
    ? times(type.rows, () => numeric(type.element, type.columns))
    : times(type.columns, () => numeric(type.element));
}

export function partsOf(builder: Builder, { type, value }: Operand): Operand[] {
  const parts = builder.parts(value.type.kind === 'matrix' ? builder.apply('transpose', value) : value);
  return partTypesOf(type).map((part, index) => ({ type: part, value: parts[index]! }));
}

export function fromParts(builder: Builder, type: DataType, parts: readonly Value[]): Value {
  if (type.kind !== 'numeric' || type.rows === 1)
    return parts[0]!.type === type.ir ? parts[0]! : builder.construct(type.ir, parts);
  // Rows that were just made of scalars are sorted into columns at no cost.
  if (parts.every(({ op }) => op === 'construct' || op === 'constant')) {
    const cells = parts.flatMap((row) => builder.parts(row));
    return fromCells(builder, type, (cell) => cells[cell]!);
  }
  return builder.apply('transpose', builder.construct(matrixType(type.rows, type.columns), parts));
}

/** One scalar, by its number in row order. */
export function cellOf(builder: Builder, { type, value }: Operand<Numeric>, cell: number): Value {
  if (type.rows === 1) return type.columns === 1 ? value : builder.extract(value, cell);
  return builder.extract(builder.extract(value, cell % type.columns), Math.floor(cell / type.columns));
}

export function fromCells(builder: Builder, type: Numeric, cellAt: (cell: number) => Value): Value {
  const cells = times(sizeOf(type), cellAt);
  if (type.rows === 1) return fromParts(builder, type, cells);
  const columnAt = (column: number): Value =>
    builder.compose(vectorType('f32', type.rows), (row) => cells[row * type.columns + column]!);
  return builder.compose(type.ir, columnAt);
}

export function selectCells(builder: Builder, whole: Operand<Numeric>, cells: readonly number[]): Value {
  const { type, value } = whole;
  if (type.rows === 1) return type.columns === 1 ? builder.splat(value, cells.length) : builder.swizzle(value, cells);
  return fromCells(builder, numeric(type.element, cells.length), (index) => cellOf(builder, whole, cells[index]!));
}

/** The IR computes on vectors, so matrices, which are all of one type, go column by column. */
export function byVectors(builder: Builder, values: readonly Value[], compute: (...vectors: Value[]) => Value): Value {
  const { type } = values[0]!;
  if (type.kind !== 'matrix') return compute(...values);
  return builder.compose(type, (column) => compute(...values.map((value) => builder.extract(value, column))));
}
