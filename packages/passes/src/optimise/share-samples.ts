import { contains, isSample, isStructured, jumpsOut, walk, type Block, type Instruction } from '@mordant/ir';
import { ValueNumbers } from '../analyses/value-numbers.js';
import { Motion } from './motion.js';

/**
 * Partial redundancy elimination for samples. Where a branch or loop takes a sample that every path takes again after
 * it, the later one moves in front so that the two can merge. It runs no more often there. Its operands can move with
 * it, because the equal computation inside the branch shows that nothing they depend on changes on the way.
 */
export function shareSamples(body: Block, numbers = new ValueNumbers(body)): Block {
  if (!numbers.hasRepeatedSamples) return body;
  const motion = new Motion();
  planBlock(body, numbers, motion);
  return motion.apply(body);
}

function planBlock(block: Block, numbers: ValueNumbers, motion: Motion): void {
  if (!block.some(isStructured)) return;
  const positions = new Map<Instruction, number>();
  /** For each sample, the first statement that contains it and that no path jumps out of. */
  const holders = new Map<number, Instruction>();
  for (const instruction of block) {
    positions.set(instruction, positions.size);
    const holder = isSample(instruction) ? holders.get(numbers.of(instruction)) : undefined;
    if (holder)
      motion.move(
        instruction,
        holder,
        (operand, destination) => (positions.get(destination ?? operand) ?? -1) > positions.get(holder)!,
      );
    if (!isStructured(instruction)) continue;

    for (const inner of instruction.blocks) planBlock(inner, numbers, motion);
    walk([instruction], (inner) => {
      if (isSample(inner) && !holders.has(numbers.of(inner))) holders.set(numbers.of(inner), instruction);
    });
    if (jumpsOut(instruction) || contains([instruction], (inner) => inner.op === 'discard')) holders.clear();
  }
}
