import { revise } from '../allocate.js';
import { Builder } from '../builder.js';
import { filled } from '../constants.js';
import { endsInJump, type Block, type Branch, type Instruction } from '../instructions.js';
import type { LocalVariable } from '../resources.js';
import { BOOL } from '../types.js';

/** Guards nest up to this depth, as an author would write them. Further guards follow each other, and test a flag. */
export const MAX_NESTED_GUARDS = 6;

/**
 * Removes the jumps that go to the end of a block, by putting what they skip under a branch. Jumps inside its loops are
 * not looked at. The result needs `carryEscapes` and `initialiseLocals`.
 */
export function guardJumps(block: Block, isRemoved: (jump: Instruction) => boolean, depth = 0): Block {
  return new Guards(isRemoved).block(block, undefined, depth);
}

class Guards {
  constructor(private readonly isRemoved: (jump: Instruction) => boolean) {}

  /** Where more follows the block, `skipped` is the flag that guards it. */
  block(block: Block, skipped: LocalVariable | undefined, depth: number): Block {
    const position = block.findIndex((instruction) => this.skips(instruction));
    const skipper = block[position];
    if (!skipper) return block;
    const builder = new Builder();
    builder.origins = skipper.origins;
    if (skipper.op === 'if') this.guardRest(builder, skipper, block.slice(position + 1), skipped, depth + 1);
    else if (skipped) builder.store(skipped, filled(BOOL, 1));
    return [...block.slice(0, position), ...builder.instructions];
  }

  private skips(instruction: Instruction): boolean {
    if (instruction.op !== 'if') return this.isRemoved(instruction);
    return instruction.blocks.some((arm) => arm.some((inner) => this.skips(inner)));
  }

  private guardRest(
    builder: Builder,
    branch: Branch,
    rest: Block,
    outer: LocalVariable | undefined,
    depth: number,
  ): void {
    const nests = depth <= MAX_NESTED_GUARDS;
    if (rest.length === 0 || (nests && branch.blocks.some(endsInJump))) {
      const blocks = branch.blocks.map((arm) => this.block(endsInJump(arm) ? arm : [...arm, ...rest], outer, depth));
      return void builder.emit(revise(branch, { blocks }));
    }
    const skipped: LocalVariable = outer ?? { space: 'local', name: 'skipped', type: BOOL };
    if (!outer) builder.store(skipped, filled(BOOL, 0));
    builder.emit(revise(branch, { blocks: branch.blocks.map((arm) => this.block(arm, skipped, depth)) }));
    for (const run of nests ? [rest] : this.runsOf(rest))
      builder.branch(builder.load(skipped), [], this.block(run, nests ? outer : skipped, depth));
  }

  /** Cuts a block after each statement that may skip the rest. */
  private runsOf(block: Block): Block[] {
    const runs: Instruction[][] = [[]];
    for (const instruction of block) {
      runs.at(-1)!.push(instruction);
      if (this.skips(instruction)) runs.push([]);
    }
    return runs.filter((run) => run.length > 0);
  }
}
