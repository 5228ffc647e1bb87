import { isConstant } from '../constants.js';
import type { Diagnostic } from '../diagnostics.js';
import type { Apply } from '../instructions.js';
import { printFloat } from '../print.js';
import { scalarOf } from '../types.js';

/** Describes the error in an operation whose constant operands make it undefined, if there is one. */
export function outsideDomain({ builtin, operands, type }: Apply): Omit<Diagnostic, 'position'> | undefined {
  const code = 'undefined-constant';
  const [a, b, c] = operands.map((operand) => (operand.op === 'constant' ? operand.components : undefined));
  if (operands.every(isConstant)) {
    const shown = operands.map(({ components }) =>
      components.length > 1 ? `[${components.map(printFloat).join(', ')}]` : printFloat(components[0]!),
    );
    return {
      code,
      message: `\`${builtin}\` has no finite value at (${shown.join(', ')}).`,
      fix: 'Keep its operands within its domain.',
    };
  }
  if ((builtin === 'div' || builtin === 'rem' || builtin === 'mod') && scalarOf(type) !== 'f32' && b?.includes(0)) {
    return { code, message: 'This integer is always divided by zero.', fix: 'Use another divisor.' };
  }
  if (builtin === 'clamp' && c && b?.some((low, index) => low > c[index]!)) {
    return {
      code,
      message: 'The lower bound of this `clamp` is above its upper bound.',
      fix: 'Write `clamp(x, low, high)`.',
    };
  }
  if (builtin === 'smoothstep' && b && a?.some((low, index) => low === b[index])) {
    return { code, message: 'The two edges of this `smoothstep` are equal.', fix: 'Move them apart, or use `step`.' };
  }
  return undefined;
}
