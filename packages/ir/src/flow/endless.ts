import { constant, isFilledWith } from '../constants.js';
import type { Instruction, Loop } from '../instructions.js';
import { I32 } from '../types.js';
import { contains, jumpsOut } from '../walk.js';

/** The count of a loop that only a `break` ends. No GPU would be left to run that many iterations. */
export const ENDLESS = constant(I32, [2 ** 31 - 1]);

/** Whether the count and index make no difference, so that a target may leave them out. WGSL demands the `break`. */
export function isEndless({ operands: [count], index, blocks: [iteration = []] }: Loop): boolean {
  return (
    isFilledWith(count!, ENDLESS.components[0]!) &&
    iteration.some((instruction) => jumpsOut(instruction, 'break')) &&
    !contains(iteration, ({ operands }) => operands.includes(index))
  );
}

/** A loop that may run for very long on inputs that a test around it keeps out. */
export const isOpenEnded = (instruction: Instruction): boolean =>
  instruction.op === 'loop' && (instruction.operands[0]!.op !== 'constant' || isEndless(instruction));
