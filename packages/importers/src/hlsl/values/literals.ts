import { constant } from '@mordant/ir';
import type { Context, Operand } from '../context.js';
import { refuse } from '../faults.js';
import { numeric, type Element, type Numeric } from '../types.js';

const WHOLE = /^(0x[\da-f]+|\d+)(u?l{0,2}|l{1,2}u)$/i;
const REAL = /^((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)([fhl]?)$/i;

export const scalarConstant = (element: Element, number: number): Operand<Numeric> => ({
  type: numeric(element),
  value: constant(numeric(element).ir, [number]),
});

export function realLiteral(context: Context, number: number, element: Element = 'real literal'): Operand<Numeric> {
  if (Number.isFinite(Math.fround(number))) return scalarConstant(element, Math.fround(number));
  return context.fail('not-finite', `${number} is not a finite 32-bit number.`, 'The largest is 3.4028234e38.');
}

/** A literal has the first of `int`, `uint` and `float` that holds it. */
export function literalOf(context: Context, number: number): Operand<Numeric> {
  if (!Number.isInteger(number) || number < -(2 ** 31) || number >= 2 ** 32) return realLiteral(context, number);
  return scalarConstant(number < 2 ** 31 ? 'whole literal' : 'uint', number + 0);
}

/** The sign is parsed here, because the negation of the smallest `int` does not fit in an `int`. */
export function parseNumber(context: Context, text: string, sign: 1 | -1): Operand<Numeric> {
  const [, digits, suffix = ''] = WHOLE.exec(text) ?? [];
  if (digits) {
    const number = Number(digits.replace(/^0(?=[0-7]+$)/, '0o'));
    if (!/u/i.test(suffix)) return literalOf(context, sign * number);
    if (number >= 2 ** 32) refuse('64-bit integers', context.token, 'Keep it below 2^32.');
    return scalarConstant('uint', (sign * number) >>> 0);
  }
  const [, decimal, precision] =
    REAL.exec(text) ?? context.fail('syntax', `\`${text}\` is not a number.`, 'Correct it.');
  return realLiteral(context, sign * Number(decimal), precision?.toLowerCase() === 'h' ? 'half' : 'real literal');
}
