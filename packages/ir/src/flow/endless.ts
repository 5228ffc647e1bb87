import { constant, isFilledWith } from '../constants.js';
import type { Instruction, Loop } from '../instructions.js';
import { I32 } from '../types.js';
import { contains, jumpsOut } from '../walk.js';

/** The count of a loop that only a `break` ends. No GPU would run that many iterations without timing out. */
export const ENDLESS = constant(I32, [2 ** 31 - 1]);

/** Whether a target may omit the loop's count and index, since neither matters. WGSL requires the `break`. */
export function isEndless({ operands: [count], index, blocks: [iteration = []] }: Loop): boolean {
  return (
    isFilledWith(count!, ENDLESS.components[0]!) &&
    iteration.some((instruction) => jumpsOut(instruction, 'break')) &&
    !contains(iteration, ({ operands }) => operands.includes(index))
  );
}

/** Whether it is a loop that may run for very long on inputs that an enclosing test excludes. */
export const isOpenEnded = (instruction: Instruction): boolean =>
  instruction.op === 'loop' && (instruction.operands[0]!.op !== 'constant' || isEndless(instruction));
