import { foldInstruction, isFilledWith, rewrite, type Block } from '@mordant/ir';
import { simplifyAlgebra } from './algebra.js';
import { simplifyComposite } from './composites.js';

/** Computes what depends only on constants, takes the known arm of a branch, and applies local identities. */
export function fold(body: Block): Block {
  return rewrite(body, (instruction, rewriter) => {
    const [first] = instruction.operands;
    if (instruction.op === 'if' && first?.op === 'constant')
      return rewriter.splice(instruction.blocks[isFilledWith(first, 1) ? 0 : 1]!);
    if (instruction.op === 'loop' && first?.op === 'constant' && first.components[0]! <= 0) return undefined;
    return (
      foldInstruction(instruction) ??
      (instruction.op === 'apply' ? simplifyAlgebra(instruction) : simplifyComposite(instruction, rewriter)) ??
      rewriter.keep(instruction)
    );
  });
}
