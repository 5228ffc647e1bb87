/** The ways in which intrinsics are defined. */

import { type Arithmetic, type BuiltinName, type Value } from '@mordant/ir';
import { termOf, type Context, type Operand, type Term } from '../context.js';
import type { Element, Numeric } from '../types.js';
import { numericOf } from '../values/conversions.js';
import { componentwise, type Domain } from '../values/operators.js';

export type Intrinsic = (context: Context, args: readonly Term[]) => Term;
export type Intrinsics = Readonly<Record<string, Intrinsic>>;

export function checkCount(context: Context, args: readonly Term[], ...counts: number[]): void {
  if (counts.includes(args.length)) return;
  const wanted = `${counts.join(' or ')} argument${counts.at(-1) === 1 ? '' : 's'}`;
  const message = `\`${context.token.text}\` takes ${wanted}, but is given ${args.length}.`;
  context.fail('type-mismatch', message, `Give it ${wanted}.`);
}

/** An intrinsic that takes and returns scalars, vectors or matrices. */
export const ofNumbers =
  (count: number, compute: (context: Context, ...operands: Operand<Numeric>[]) => Operand): Intrinsic =>
  (context, args) => {
    checkCount(context, args, count);
    return termOf(compute(context, ...args.map((arg) => numericOf(context, arg))));
  };

/** A component-wise intrinsic: a built-in of the IR, or a formula of built-ins. */
export const each = (
  count: number,
  domain: Domain,
  formula: BuiltinName | ((apply: Arithmetic, ...values: Value[]) => Value),
  result?: Element,
): Intrinsic =>
  ofNumbers(count, (context, ...operands) => {
    const apply = context.apply.bind(context);
    const compute = (...values: Value[]): Value =>
      typeof formula === 'string' ? apply(formula, ...values) : formula(apply, ...values);
    return componentwise(context, operands, domain, compute, result);
  });
