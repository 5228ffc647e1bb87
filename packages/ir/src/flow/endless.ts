import { constant, isFilledWith } from '../constants.js';
import type { Instruction, Loop } from '../instructions.js';
import { I32 } from '../types.js';
import { contains, jumpsOut } from '../walk.js';

/** The count of a loop that only a `break` ends. No GPU would run that many iterations without timing out. */
export const ENDLESS = constant(I32, [2 ** 31 - 1]);

/** Whether it is a loop that has no count of its own. */
export const isUnbounded = ({ op, operands: [count] }: Instruction): boolean =>
  op === 'loop' && isFilledWith(count!, ENDLESS.components[0]!);

/** Whether a target may omit the loop's count and index, since neither matters. WGSL requires the `break`. */
export function isEndless(loop: Loop): boolean {
  const [iteration = []] = loop.blocks;
  return (
    isUnbounded(loop) &&
    iteration.some((instruction) => jumpsOut(instruction, 'break')) &&
    !contains(iteration, ({ operands }) => operands.includes(loop.index))
  );
}

/**
 * How long a discarded pixel may stay in an unbounded loop, which might never end for it. It leaves one that discards at
 * once. Any other gets time to end by itself, so that the pixel's neighbours have their right derivatives.
 */
export const helperIterationsOf = (loop: Loop): number => (contains([loop], ({ op }) => op === 'discard') ? 0 : 1024);

/** Whether it is a loop that may run for very long on inputs that an enclosing test excludes. */
export const isOpenEnded = (instruction: Instruction): boolean =>
  instruction.op === 'loop' && (instruction.operands[0]!.op !== 'constant' || isUnbounded(instruction));
