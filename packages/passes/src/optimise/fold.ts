import {
  foldInstruction,
  isFilledWith,
  isStructured,
  mapBodies,
  rewrite,
  type Block,
  type Module,
  type Rule,
} from '@mordant/ir';
import { sourcesOf } from '../analyses/sources.js';
import { seesSpecialValues, simplifyAlgebra } from './algebra.js';
import { simplifyComposite } from './composites.js';
import { forwardStores } from './forward-stores.js';

/** Bodies with nothing left to fold. A function's body comes back unchanged in every round of its caller's. */
const settled = new WeakSet<Block>();

/**
 * Constant folding, branch folding and algebraic simplification. Stores are forwarded in the same walk, because a
 * forwarded constant can decide a branch whose store decides the next. `strict` holds the values whose NaNs and signs
 * of zero must not change.
 */
export function fold(body: Block, strict: ReadonlySet<unknown> = new Set()): Block {
  if (settled.has(body)) return body;
  const folded = foldOnce(body, strict);
  if (folded === body && strict.size === 0) settled.add(body);
  return folded;
}

export function foldModule(module: Module): Module {
  const strict = sourcesOf(module, seesSpecialValues);
  return mapBodies(module, (body) => fold(body, strict));
}

function foldOnce(body: Block, strict: ReadonlySet<unknown>): Block {
  const forward: Rule = forwardStores();
  return rewrite(body, (instruction, rewriter, original) => {
    const first = isStructured(instruction) ? instruction.operands[0] : undefined;
    if (instruction.op === 'if' && first?.op === 'constant')
      return rewriter.splice(instruction.blocks[isFilledWith(first, 1) ? 0 : 1]!);
    if (instruction.op === 'loop' && first?.op === 'constant' && first.components[0]! <= 0) return undefined;
    return (
      foldInstruction(instruction) ??
      (instruction.op === 'apply'
        ? simplifyAlgebra(instruction, rewriter, strict.has(original))
        : simplifyComposite(instruction, rewriter)) ??
      forward(instruction, rewriter, original)
    );
  });
}
