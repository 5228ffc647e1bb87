import {
  carryEscapes,
  contains,
  guardJumps,
  initialiseLocals,
  jumpsOut,
  needsDerivatives,
  rewrite,
  type Block,
  type Instruction,
} from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';

const isContinue = ({ op }: Instruction): boolean => op === 'continue';

/**
 * In a loop that needs derivatives, replaces a per-pixel `continue` with a branch around the rest of the body. Pixels
 * then start each iteration together, which WGSL requires for a sample and every GPU needs for the right mip level.
 */
export function guardNext(body: Block): Block {
  if (!contains(body, isContinue)) return body;
  let uniformity: Uniformity | undefined;
  const skipsUnevenly = (instruction: Instruction): boolean =>
    instruction.op === 'if' &&
    jumpsOut(instruction, 'continue') &&
    ((uniformity ??= new Uniformity(body)).sourceOf(instruction.operands[0]!) !== undefined ||
      instruction.blocks.some((arm) => arm.some(skipsUnevenly)));

  const guarded = rewrite(body, (instruction, rewriter) => {
    const iteration = instruction.op === 'loop' ? instruction.blocks[0]! : [];
    if (instruction.op !== 'loop' || !contains(iteration, needsDerivatives) || !iteration.some(skipsUnevenly))
      return rewriter.keep(instruction);
    return rewriter.keepBlocks(instruction, (block) => guardJumps(rewriter.block(block), isContinue));
  });
  return guarded === body ? body : initialiseLocals(carryEscapes(guarded));
}
