/** Integers that many invocations may change at once. */

import { I32, U32, type Type } from '@mordant/ir';
import { fail } from '../errors.js';
import { partsOfSchema, schema, typeOfSchema, type Schema } from '../values/schema.js';
import type { IntegerScalar, Operand, Rate, Vector, VectorShape } from '../values/types.js';

/** The shape of an atomic integer. As a value it is an ordinary one. */
export interface AtomicShape<S extends IntegerScalar = IntegerScalar> extends VectorShape<S, 1> {
  readonly atomic: true;
}

type Update<S extends IntegerScalar> = (value: Operand<S, 1>) => Vector<S, 1, Rate>;

/** An atomic integer in memory. Each update is one step that nothing can interrupt, and gives the value from before it. */
export interface Atomic<S extends IntegerScalar> {
  load(): Vector<S, 1, Rate>;
  store(value: Operand<S, 1>): void;
  /** It wraps round, as `sub` does. */
  readonly add: Update<S>;
  readonly sub: Update<S>;
  readonly min: Update<S>;
  readonly max: Update<S>;
  readonly and: Update<S>;
  readonly or: Update<S>;
  readonly xor: Update<S>;
  readonly exchange: Update<S>;
  /** Stores `value` if the integer is `expected`. It did so exactly when the result is `expected`. */
  compareExchange(expected: Operand<S, 1>, value: Operand<S, 1>): Vector<S, 1, Rate>;
}

const atomics = new WeakSet<object>();

/** Declares `u32` or `i32` atomic, as an element or a field of a storage buffer or of workgroup memory. */
export function atomic<S extends IntegerScalar>(integer: Schema<VectorShape<S, 1>>): Schema<AtomicShape<S>> {
  const type = typeOfSchema(integer, 'The argument of `atomic`');
  if (type !== I32 && type !== U32) {
    const fix = 'Use `u32` or `i32`. Scale a float to a whole number, and give a vector one atomic for each component.';
    fail('type-mismatch', `${type.name} cannot be atomic.`, fix);
  }
  const marked = schema<Schema<AtomicShape<S>>>(type, () =>
    fail('type-mismatch', 'An atomic type makes no values.', `Use \`${type.name}()\`.`),
  );
  atomics.add(marked);
  return marked;
}

export const isAtomic = (declared: unknown): boolean => atomics.has(declared as object);

/** The type of each atomic that a schema holds, at any depth. */
export const atomicsIn = (declared: unknown): Type[] =>
  isAtomic(declared) ? [typeOfSchema(declared, 'An atomic')] : partsOfSchema(declared).flatMap(atomicsIn);

/** Words that have the type of their atomics spare `min` and `max` a loop. */
export const wordFor = (declared: unknown): Type => (atomicsIn(declared).includes(I32) ? I32 : U32);
