/** Runs shader code on plain numbers, for tests. It uses the CPU evaluator, in 32-bit floats. */

import type { Bindings } from '@mordant/evaluator';
import { structType } from '@mordant/ir';
import { CALL_ON_PLAIN, type Evaluable } from './evaluable.js';
import { SIGNATURE, type ShaderFn } from './fn.js';
import { toValue } from './recording/operands.js';
import { given, runOnce } from './recording/run.js';
import type { Schema, Schemas, ShapeIn } from './values/schema.js';
import type {
  ArrayShape,
  MatrixShape,
  Operand,
  Scalar,
  ShapeOf,
  StructShape,
  Typed,
  VectorShape,
} from './values/types.js';

type PlainScalar<S> = S extends 'bool' ? boolean : number;

/** A shape in JavaScript's terms. A matrix is one flat array, column by column. A formula may give a number or an array. */
export type Plain<D> =
  D extends VectorShape<Scalar, never>
    ? number & number[]
    : D extends VectorShape<infer S, 1>
      ? PlainScalar<S>
      : D extends VectorShape<infer S extends Scalar>
        ? PlainScalar<S>[]
        : D extends MatrixShape
          ? number[]
          : D extends ArrayShape<infer Element>
            ? Plain<Element>[]
            : D extends StructShape<infer Fields>
              ? { -readonly [Name in keyof Fields]: Plain<Fields[Name]> }
              : never;

/** Calls a `fn` or an imported function on plain values, or computes whatever a callback returns. The result is undefined if it discards. */
export function evaluate<Params extends Schemas, Returns extends Schema>(
  shaderFn: ShaderFn<Params, Returns>,
  args: { readonly [Name in keyof Params]: Plain<ShapeIn<Params[Name]>> },
  bindings?: Bindings,
): Plain<ShapeIn<Returns>>;
export function evaluate<Args, Result>(
  imported: Evaluable<Args, Result>,
  args: NoInfer<Args>,
  bindings?: Bindings,
): Result;
export function evaluate<Result extends Typed | Operand>(
  callback: () => Result,
  bindings?: Bindings,
): Plain<ShapeOf<Result>>;
export function evaluate(candidate: object, ...rest: (object | undefined)[]): unknown {
  const subject = candidate as (args?: unknown) => unknown;
  const signature = (subject as Partial<ShaderFn<Schemas, Schema>>)[SIGNATURE];
  const callOnPlain = (subject as Partial<Evaluable<object, unknown>>)[CALL_ON_PLAIN];
  const [args = {}, bindings = {}] = rest;
  if (callOnPlain) return runOnce(() => callOnPlain(args), bindings);
  if (!signature) return runOnce(() => toValue(subject()), rest[0] ?? {});
  return runOnce(
    () => toValue(subject(given(structType(signature.name, signature.parameters), args, signature.name))),
    bindings,
  );
}
