import {
  BOOL,
  carryEscapes,
  contains,
  filled,
  flattenBranch,
  guardJumps,
  initialiseLocals,
  inlineFunctions,
  isEndless,
  isOpenEnded,
  jumpsOut,
  MAX_NESTING,
  modulePass,
  revise,
  rewrite,
  type Block,
  type Builder,
  type Instruction,
  type IrPass,
  type LocalVariable,
  type Loop,
  type Traced,
} from '@mordant/ir';
import { simplifyToFixpoint } from '../optimise/fixpoint.js';
import { guardNext } from './guard-next.js';
import { planMoves } from './hoist-derivatives.js';

/**
 * Speculation by if-conversion. GLSL lets a shader sample under any branch, and WGSL does not. Where a sample cannot
 * move out alone, its whole branch runs for every pixel, and a loop runs all its iterations. A loop stays as it is only
 * if its count has no bound that holds for all pixels.
 */
export const speculate: IrPass<Traced> = modulePass('speculate', (original, context) => {
  let module = original;
  // Each round flattens one level of nesting, and a loop takes two rounds.
  for (let round = 0; round < 2 * MAX_NESTING; round++) {
    const { uniformity, stuck } = planMoves(guardNext(module.body));
    const canOpen = (region: Instruction): boolean =>
      region.op !== 'loop' || !(isEndless(region) || uniformity.sourceOf(region.operands[0]!));
    if (!stuck.some(({ divergence }) => canOpen(divergence.region))) break;
    // A loop inside a call would also run for the pixels that should not have made the call, so it is inlined.
    const inlined = inlineFunctions(module, (body) => contains(body, isOpenEnded));
    module = simplifyToFixpoint.run({ ...inlined, body: openRegions(guardNext(inlined.body)) }, context);
  }
  return module;
});

function openRegions(body: Block): Block {
  const regions = new Set<Instruction>(planMoves(body).stuck.map(({ divergence }) => divergence.region));
  const opened = rewrite(body, (instruction, rewriter, original) => {
    if (regions.has(original) && instruction.op === 'if') return flattenBranch(rewriter, rewriter.detach(instruction));
    const leavesEarly =
      instruction.op === 'loop' && !isEndless(instruction) && instruction.blocks[0]!.some((inner) => jumpsOut(inner));
    return regions.has(original) && leavesEarly
      ? runEveryIteration(rewriter, rewriter.detach(instruction))
      : rewriter.keep(instruction);
  });
  return initialiseLocals(carryEscapes(opened));
}

/** A pixel that would have left goes through the remaining iterations, and does nothing in them. */
function runEveryIteration(builder: Builder, loop: Loop): void {
  const finished: LocalVariable = { space: 'local', name: 'finished', type: BOOL };
  const flagged = rewrite(loop.blocks[0]!, (instruction, rewriter) => {
    if (instruction.op === 'break') rewriter.store(finished, filled(BOOL, 1));
    return instruction.op === 'loop' ? rewriter.emit(instruction) : rewriter.keep(instruction);
  });
  const guarded = guardJumps(flagged, ({ op }) => op === 'break' || op === 'continue');
  builder.store(finished, filled(BOOL, 0));
  builder.emit(revise(loop, { blocks: [builder.nested(() => builder.branch(builder.load(finished), [], guarded))] }));
}
