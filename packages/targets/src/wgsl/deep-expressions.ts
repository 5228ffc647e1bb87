import { InstructionMap, rewriteModule, VOID, type LocalVariable, type Module } from '@mordant/ir';

/** Tint refuses a depth over 126, and naga spells some instructions as three levels. */
const MAX_DEPTH = 32;

/** naga nests values that are used once without limit, so long chains pass through a variable now and then. */
export function breakDeepExpressions(module: Module): Module {
  const depths = new InstructionMap<number>();
  return rewriteModule(module, (instruction, rewriter) => {
    const kept = rewriter.keep(instruction);
    // naga gives a texture read a line of its own.
    if (kept.type === VOID || kept.op === 'texture') return kept;
    let depth = 0;
    for (const operand of kept.operands) depth = Math.max(depth, depths.get(operand) ?? 0);
    if (depth < MAX_DEPTH) {
      depths.set(kept, depth + 1);
      return kept;
    }
    const partial: LocalVariable = { space: 'local', name: 'partial', type: kept.type };
    rewriter.store(partial, kept);
    return rewriter.load(partial);
  });
}
