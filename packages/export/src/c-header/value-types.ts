/** Reads the manifest's names of types. */

import type { NumericScalar } from '@mordant/format';

export interface ValueType {
  readonly scalar: NumericScalar;
  /** Above 1 for a matrix. */
  readonly columns: number;
  readonly rows: number;
}

/** Parses the name of a scalar, vector or matrix type. */
export function parseValueType(name: string): ValueType {
  const [, columns, rows] = /^mat(\d)x(\d)$/.exec(name) ?? [];
  if (columns) return { scalar: 'f32', columns: Number(columns), rows: Number(rows) };
  const [, size = 1, scalar = name] = /^vec(\d)<(\w+)>$/.exec(name) ?? [];
  return { scalar: scalar as NumericScalar, columns: 1, rows: Number(size) };
}

/** The element's name can be any text, so only the ends are read. */
export function parseArrayType(name: string): { readonly element: string; readonly length: number } {
  const comma = name.lastIndexOf(', ');
  return { element: name.slice('array<'.length, comma), length: Number(name.slice(comma + 2, -1)) };
}
