import {
  BOOL,
  contains,
  endsInJump,
  filled,
  initialiseLocals,
  needsDerivatives,
  Rewriter,
  walk,
  type Block,
  type Instruction,
  type LocalVariable,
} from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';

const isDiscard = (instruction: Instruction): boolean => instruction.op === 'discard';

/**
 * Delays per-pixel discards until after the last derivative. In WGSL a discarded pixel stays on as a helper invocation.
 * In GLSL ES and Vulkan it may stop, and its neighbours' mip levels are then undefined along every cut-out edge.
 */
export function sinkDiscards(body: Block): Block {
  if (!contains(body, isDiscard)) return body;
  const early = body.slice(0, body.findLastIndex((statement) => contains([statement], needsDerivatives)) + 1);
  const uniformity = new Uniformity(body);
  const isPerPixel = (instruction: Instruction): boolean =>
    isDiscard(instruction) && uniformity.divergenceAt(instruction) !== undefined;
  const first = firstBeforeDerivative(early, isPerPixel);
  if (!first) return body;

  const discarded: LocalVariable = { space: 'local', name: 'discarded', type: BOOL };
  const rewriter: Rewriter = new Rewriter((instruction, _, original) =>
    isPerPixel(original) ? rewriter.store(discarded, filled(BOOL, 1)) : rewriter.keep(instruction),
  );
  rewriter.splice(early);
  rewriter.origins = uniformity.divergenceAt(first)!.cause.origins;
  if (!endsInJump(rewriter.instructions))
    rewriter.branch(
      rewriter.load(discarded),
      rewriter.nested(() => rewriter.jump('discard')),
    );
  return initialiseLocals([...rewriter.instructions, ...body.slice(early.length)]);
}

/** The first matching instruction, if a derivative can run after one: later in the text, or in another iteration of a loop. */
function firstBeforeDerivative(block: Block, matches: (instruction: Instruction) => boolean): Instruction | undefined {
  let first: Instruction | undefined;
  let isFollowed = false;
  walk(block, (instruction) => {
    if (matches(instruction)) first ??= instruction;
    if (first && needsDerivatives(instruction)) isFollowed = true;
    if (instruction.op === 'loop' && contains([instruction], matches) && contains([instruction], needsDerivatives))
      isFollowed = true;
  });
  return isFollowed ? first : undefined;
}
