import { revise } from '../allocate.js';
import type { Builder } from '../builder.js';
import type { Block, Branch, Value } from '../instructions.js';
import type { Variable } from '../resources.js';
import { rewrite } from '../rewrite.js';
import { contains, needsDerivatives, variablesStoredIn } from '../walk.js';
import { isOpenEnded } from './endless.js';

/**
 * If-conversion: emits both arms of a branch for every pixel, each on its own copies of the locals that it changes, and
 * then selects. The branch must not jump out of a loop or scope, nor write an output. The result needs
 * `initialiseLocals`.
 */
export function flattenBranch(builder: Builder, branch: Branch): void {
  const test = branch.operands[0]!;
  const changed = [...variablesStoredIn(branch)];
  const [ifTrue, ifFalse] = branch.blocks.map((arm, side) => {
    const copies = new Map(changed.map((variable): [Variable, Variable] => [variable, { ...variable }]));
    for (const [variable, copy] of copies) builder.store(copy, builder.load(variable));
    const isTaken = side === 0 ? test : builder.apply('not', test);
    for (const instruction of onCopies(arm, copies, isTaken)) builder.emit(instruction);
    return changed.map((variable) => builder.load(copies.get(variable)!));
  }) as [Value[], Value[]];
  changed.forEach((variable, index) => {
    const arms = [ifTrue[index]!, ifFalse[index]!] as const;
    if (variable.type.kind === 'vector') return builder.store(variable, builder.select(test, ...arms));
    const [first, second] = arms.map((value) => builder.nested(() => builder.store(variable, value)));
    return builder.branch(test, first!, second);
  });
}

function onCopies(arm: Block, copies: ReadonlyMap<Variable, Variable>, isTaken: Value): Block {
  return rewrite(arm, (instruction, rewriter) => {
    if (instruction.op === 'load' || instruction.op === 'store')
      return rewriter.emit(revise(instruction, { variable: copies.get(instruction.variable) ?? instruction.variable }));
    const staysGuarded =
      instruction.op === 'discard' || (isOpenEnded(instruction) && !contains([instruction], needsDerivatives));
    if (!staysGuarded) return rewriter.keep(instruction);
    return rewriter.when(isTaken, () => rewriter.keep(instruction));
  });
}
