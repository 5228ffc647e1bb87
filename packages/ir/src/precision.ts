/** Which operations may run in half precision, where the author has allowed it. */

import { floatToHalfBits, halfBitsToFloat } from '@mordant/format';
import type { BuiltinName } from './builtins/table.js';
import type { Apply, Value } from './instructions.js';
import { scalarOf } from './types.js';

/** The built-ins that every target has for halves. The rest run in full precision, whatever the author allowed. */
// prettier-ignore
const HAS_HALF = new Set<BuiltinName>([
  'add', 'sub', 'mul', 'div', 'neg', 'abs', 'sign', 'floor', 'ceil', 'trunc', 'fract', 'min', 'max', 'clamp', 'mix', 'step',
  'smoothstep', 'select', 'sin', 'cos', 'pow', 'exp', 'exp2', 'log', 'log2', 'sqrt', 'inversesqrt',
  'dot', 'length', 'distance', 'normalize', 'cross', 'reflect',
]);

const SMALLEST_NORMAL_HALF = 2 ** -14;
export const LARGEST_HALF = 65_504;

/** A constant such as 1e-6, which is there to keep a divisor from zero, would itself be flushed to zero. */
export function fitsHalf(value: Value): boolean {
  return (
    value.op !== 'constant' ||
    value.components.every(
      (number) => number === 0 || (Math.abs(number) >= SMALLEST_NORMAL_HALF && Math.abs(number) <= LARGEST_HALF),
    )
  );
}

export const canBeHalf = ({ builtin, type, operands }: Pick<Apply, 'builtin' | 'type' | 'operands'>): boolean =>
  HAS_HALF.has(builtin) && scalarOf(type) === 'f32' && operands.every(fitsHalf);

export const isHalf = (value: Value): boolean => value.op === 'apply' && value.relaxed === true && canBeHalf(value);

export const roundToHalf = (value: number): number => halfBitsToFloat(floatToHalfBits(value));
