import type { ScalarOperation, ScalarOperationName } from '@mordant/format';
import { times, vectorType, type Scalar, type Type } from '../types.js';

export interface Overload {
  readonly parameters: readonly Type[];
  readonly result: Type;
}

/** `move` is usually free, `transcendental` runs on the slow unit, and `compound` is several instructions. */
export type CostClass = 'move' | 'simple' | 'transcendental' | 'compound';

/** The component-wise built-ins. */
export type ComponentwiseName = ScalarOperationName | 'dFdx' | 'dFdy' | 'fwidth';

/**
 * Arithmetic on single scalars, over any representation of them. A built-in is defined once in these terms; with
 * numbers the definition folds constants, and with IR values it gives a target a built-in that it lacks.
 */
export interface ScalarMath<T> {
  constant(scalar: Scalar, value: number): T;
  /** `scalar` is the type of the operation's last operand. */
  apply(name: ComponentwiseName, scalar: Scalar, ...operands: T[]): T;
  toHalfBits(value: T): T;
  fromHalfBits(bits: T): T;
}

export interface Builtin {
  readonly overloads: readonly Overload[];
  readonly cost: CostClass;
  /** It compares neighbouring pixels, so it needs the fragment stage and uniform control flow. */
  readonly derivative?: boolean;
  /** For a component-wise built-in: its definition for each scalar type that it takes. */
  readonly scalars?: ScalarOperation;
  /** For any other built-in: its definition, from the flattened components of its operands. */
  readonly define?: <T>(math: ScalarMath<T>, operands: readonly (readonly T[])[], overload: Overload) => T[];
}

export const ALL_SIZES = [1, 2, 3, 4];
export const VECTOR_SIZES = [2, 3, 4];

/** One overload for each scalar and size, with all its operands of one type. */
export function uniformOverloads(scalars: readonly Scalar[], arity: number, result?: Scalar): Overload[] {
  return scalars.flatMap((scalar) =>
    ALL_SIZES.map((size) => ({
      parameters: times(arity, () => vectorType(scalar, size)),
      result: vectorType(result ?? scalar, size),
    })),
  );
}
