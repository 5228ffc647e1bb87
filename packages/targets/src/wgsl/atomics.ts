import { capitalised, type Atomic } from '@mordant/ir';
import { indent, type Assignment } from '../text/dialect.js';
import { call, infix, prefix, primary, type Expression } from '../text/expression.js';

export function spellAtomic(
  { operation }: Atomic,
  place: Expression,
  values: readonly Expression[],
): Expression | Assignment {
  const operands = [prefix('&', place), ...values];
  if (operation !== 'compareExchange') return call(`atomic${capitalised(operation)}`, ...operands);
  // WGSL's exchange may fail although it found what was expected. The IR's may not.
  return (result, names) => {
    const attempt = names.claim('attempt');
    const isSettled = infix('||', primary(`${attempt}.exchanged`), infix('!=', primary(result), values[0]!));
    const body = [
      `let ${attempt} = ${call('atomicCompareExchangeWeak', ...operands).text};`,
      `${result} = ${attempt}.old_value;`,
      `if ${isSettled.text} { break; }`,
    ];
    return ['loop {', ...indent(body), '}'];
  };
}
