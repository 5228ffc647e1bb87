import { isFilledWith, type Apply, type Value } from '@mordant/ir';

/**
 * An operand that equals the whole operation, if there is one. As with every GPU's own compiler, numbers are taken
 * to be finite and the sign of zero not to matter.
 */
export function simplifyAlgebra({ builtin, operands }: Apply): Value | undefined {
  const [a, b, c] = operands as readonly [Value, Value, Value];
  const besides = (identity: number): Value | undefined =>
    isFilledWith(a, identity) ? b : isFilledWith(b, identity) ? a : undefined;
  const absorbing = (number: number): Value | undefined =>
    isFilledWith(a, number) ? a : isFilledWith(b, number) ? b : undefined;
  switch (builtin) {
    case 'add':
    case 'bitOr':
    case 'bitXor':
      return besides(0);
    case 'sub':
    case 'shiftLeft':
    case 'shiftRight':
      return isFilledWith(b, 0) ? a : undefined;
    case 'mul':
    case 'and':
      return besides(1) ?? absorbing(0);
    case 'or':
      return besides(0) ?? absorbing(1);
    case 'div':
      return isFilledWith(b, 1) ? a : undefined;
    case 'not':
    case 'bitNot':
    case 'neg':
      return a.op === 'apply' && a.builtin === builtin ? a.operands[0] : undefined;
    case 'min':
    case 'max':
      return a === b ? a : undefined;
    case 'mix':
      return isFilledWith(c, 0) || a === b ? a : isFilledWith(c, 1) ? b : undefined;
    case 'select':
      return isFilledWith(a, 1) || b === c ? b : isFilledWith(a, 0) ? c : undefined;
    default:
      return undefined;
  }
}
