import {
  BOOL,
  Builder,
  contains,
  endsInJump,
  filled,
  jumpsOut,
  needsDerivatives,
  revise,
  rewrite,
  type Block,
  type Branch,
  type Instruction,
  type LocalVariable,
} from '@mordant/ir';
import { Uniformity } from '../analyses/uniformity.js';
import { checkDepth } from '../checks/nesting.js';
import { initialiseLocals } from './initialise-locals.js';

/**
 * In a loop that needs derivatives, turns a per-pixel `continue` into a branch around the rest of the turn. Pixels
 * then start each turn together, which WGSL demands of a sample and every GPU needs for the right mip level.
 */
export function guardNext(body: Block): Block {
  if (!contains(body, ({ op }) => op === 'continue')) return body;
  let uniformity: Uniformity | undefined;
  const skipsUnevenly = (instruction: Instruction): boolean =>
    instruction.op === 'if' &&
    jumpsOut(instruction, 'continue') &&
    ((uniformity ??= new Uniformity(body)).sourceOf(instruction.operands[0]!) !== undefined ||
      instruction.blocks.some((arm) => arm.some(skipsUnevenly)));

  const guarded = rewrite(body, (instruction, rewriter) => {
    const turn = instruction.op === 'loop' ? instruction.blocks[0]! : [];
    if (instruction.op !== 'loop' || !contains(turn, needsDerivatives) || !turn.some(skipsUnevenly))
      return rewriter.keep(instruction);
    return rewriter.keepBlocks(instruction, (block) => withoutContinue(rewriter.block(block), undefined, 1));
  });
  return guarded === body ? body : initialiseLocals(guarded);
}

/** Where more of the turn follows the block, `skipped` is the flag that guards it. */
function withoutContinue(block: Block, skipped: LocalVariable | undefined, depth: number): Block {
  const position = block.findIndex((instruction) => jumpsOut(instruction, 'continue'));
  const skipper = block[position];
  if (!skipper) return block;
  checkDepth(depth, skipper);
  const builder = new Builder();
  builder.origins = skipper.origins;
  if (skipper.op === 'if') guardRest(builder, skipper, block.slice(position + 1), skipped, depth + 1);
  else if (skipped) builder.store(skipped, filled(BOOL, 1));
  return [...block.slice(0, position), ...builder.instructions];
}

function guardRest(
  builder: Builder,
  branch: Branch,
  rest: Block,
  outerFlag: LocalVariable | undefined,
  depth: number,
): void {
  if (rest.length === 0 || branch.blocks.some(endsInJump)) {
    const blocks = branch.blocks.map((arm) =>
      withoutContinue(endsInJump(arm) ? arm : [...arm, ...rest], outerFlag, depth),
    );
    builder.emit(revise(branch, { blocks }));
    return;
  }
  const skipped: LocalVariable = outerFlag ?? { space: 'local', name: 'skipped', type: BOOL };
  if (!outerFlag) builder.store(skipped, filled(BOOL, 0));
  builder.emit(revise(branch, { blocks: branch.blocks.map((arm) => withoutContinue(arm, skipped, depth)) }));
  builder.branch(builder.load(skipped), [], withoutContinue(rest, outerFlag, depth));
}
