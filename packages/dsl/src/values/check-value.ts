import { blaming } from '../errors.js';
import { toType } from '../recording/operands.js';
import { termOf } from '../recording/term.js';
import { callOfChecker, captureStack } from '../site.js';
import { wrap } from './objects.js';
import { typeOfSchema, type Schema } from './schema.js';
import type { Input, RateOf, ValueOf } from './types.js';

/**
 * Checks an argument of a plain function, as `fn` checks its own: it returns `value` as a `type`, widening a scalar, or
 * fails at the call of that function. `tsc` cannot see the size of a formula, so a helper that takes one should call this.
 */
export function checkValue<D, Given extends Input<D>>(
  subject: string,
  value: Given,
  type: Schema<D>,
): ValueOf<D, RateOf<Given>> {
  const expected = typeOfSchema(type, 'The last argument of `checkValue`');
  // An input or a uniform is loaded where it is used, so one that fits must pass untouched.
  if (termOf(value)?.type === expected) return value as unknown as ValueOf<D, RateOf<Given>>;
  const stack = captureStack('fault');
  return wrap(blaming({ position: () => callOfChecker(stack) }, () => toType(value, expected, subject)));
}
