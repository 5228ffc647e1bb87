import {
  BOOL,
  contains,
  endsInJump,
  filled,
  helperIterationsOf,
  I32,
  initialiseLocals,
  inlineFunctions,
  isUnbounded,
  needsDerivatives,
  Rewriter,
  walk,
  type Block,
  type Instruction,
  type LocalVariable,
  type Loop,
  type Module,
} from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';

const isDiscard = (instruction: Instruction): boolean => instruction.op === 'discard';
const delaysDiscards = (instruction: Instruction): boolean => needsDerivatives(instruction) || isUnbounded(instruction);

/** A discard may be all that keeps a pixel from looping for ever, so such loops must stand where it can end them. */
export const inlineUnboundedLoops = (module: Module): Module =>
  contains(module.body, isDiscard) ? inlineFunctions(module, (body) => contains(body, isUnbounded)) : module;

/**
 * Delays per-pixel discards until after the last derivative. In WGSL a discarded pixel stays on as a helper invocation.
 * In GLSL ES and Vulkan it may stop, and its neighbours' mip levels are then undefined along every cut-out edge.
 * They also wait for each unbounded loop, which gets an exit instead: a helper invocation would never leave it.
 */
export function sinkDiscards(body: Block): Block {
  if (!contains(body, isDiscard)) return body;
  const early = body.slice(0, body.findLastIndex((statement) => contains([statement], delaysDiscards)) + 1);
  const uniformity = new Uniformity(body);
  const isPerPixel = (instruction: Instruction): boolean =>
    isDiscard(instruction) && uniformity.divergenceAt(instruction) !== undefined;
  const first = firstDelayed(early, isPerPixel);
  if (!first) return body;

  const discarded: LocalVariable = { space: 'local', name: 'discarded', type: BOOL };
  const needsHelpers = contains(early, needsDerivatives);
  const rewriter: Rewriter = new Rewriter((instruction, _, original) => {
    if (isPerPixel(original)) return rewriter.store(discarded, filled(BOOL, 1));
    if (instruction.op !== 'loop' || !isUnbounded(instruction)) return rewriter.keep(instruction);
    if (!needsHelpers) return keepWithExit(rewriter, instruction, discarded, 0);
    // A loop that all pixels leave together does not depend on a discard, and must stay uniform.
    const isDivergent = (original as Loop).blocks[0]!.some((statement) => uniformity.divergenceAt(statement));
    return isDivergent
      ? keepWithExit(rewriter, instruction, discarded, helperIterationsOf(instruction))
      : rewriter.keep(instruction);
  });
  rewriter.splice(early);
  rewriter.origins = uniformity.divergenceAt(first)!.cause.origins;
  if (!endsInJump(rewriter.instructions)) rewriter.when(rewriter.load(discarded), () => rewriter.jump('discard'));
  return initialiseLocals([...rewriter.instructions, ...body.slice(early.length)]);
}

/** A discarded pixel leaves the loop after `limit` iterations. */
function keepWithExit(rewriter: Rewriter, loop: Loop, discarded: LocalVariable, limit: number): Instruction {
  const exit = rewriter.nested(() => {
    let test = rewriter.load(discarded);
    if (limit > 0) test = rewriter.apply('and', test, rewriter.apply('ge', loop.index, filled(I32, limit)));
    rewriter.when(test, () => rewriter.jump('break'));
  });
  return rewriter.keepBlocks(loop, (iteration) => [...exit, ...rewriter.block(iteration)]);
}

/** The first matching instruction, if what delays discards can run after one: later, or in another iteration. */
function firstDelayed(block: Block, matches: (instruction: Instruction) => boolean): Instruction | undefined {
  let first: Instruction | undefined;
  let isFollowed = false;
  walk(block, (instruction) => {
    if (matches(instruction)) first ??= instruction;
    if (first && delaysDiscards(instruction)) isFollowed = true;
    if (instruction.op === 'loop' && contains([instruction], matches) && contains([instruction], delaysDiscards))
      isFollowed = true;
  });
  return isFollowed ? first : undefined;
}
