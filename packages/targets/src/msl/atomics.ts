import type { Atomic } from '@mordant/ir';
import type { Assignment } from '../text/dialect.js';
import { call, infix, prefix, primary, type Expression } from '../text/expression.js';

/** MSL 2 has no other order. */
const RELAXED = primary('memory_order_relaxed');

export function spellAtomic(
  { operation }: Atomic,
  place: Expression,
  values: readonly Expression[],
): Expression | Assignment {
  const pointer = prefix('&', place);
  if (operation !== 'compareExchange') {
    const name = ['load', 'store', 'exchange'].includes(operation) ? operation : `fetch_${operation}`;
    return call(`atomic_${name}_explicit`, pointer, ...values, RELAXED);
  }
  // Metal's exchange may fail although it found what was expected. The IR's may not.
  return (result) => {
    const [expected, replacement] = values as [Expression, Expression];
    const attempt = call(
      'atomic_compare_exchange_weak_explicit',
      pointer,
      primary(`&${result}`),
      replacement,
      RELAXED,
      RELAXED,
    );
    const isSpurious = infix('&&', prefix('!', attempt), infix('==', primary(result), expected));
    return [`${result} = ${expected.text};`, `while (${isSpurious.text}) {}`];
  };
}
