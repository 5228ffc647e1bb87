import { isConstant, revise, rewriteModule, type Instruction, type LocalVariable, type Module } from '@mordant/ir';

/** An operation on constants is left unfolded only if it has no finite value. */
const isUnfolded = ({ op, operands }: Instruction): boolean => op === 'apply' && operands.every(isConstant);

/**
 * WGSL evaluates an operation on constants when it compiles, and refuses one that has no finite value, such as the
 * `1.0 / 0.0` of an imported shader. It does not look into a variable, so the first operand passes through one.
 */
export const deferConstantExpressions = (module: Module): Module =>
  rewriteModule(module, (instruction, rewriter) => {
    if (!isUnfolded(instruction)) return rewriter.keep(instruction);
    const first = instruction.operands[0]!;
    const held: LocalVariable = { space: 'local', name: 'operand', type: first.type };
    rewriter.store(held, first);
    return rewriter.emit(revise(instruction, { operands: instruction.operands.with(0, rewriter.load(held)) }));
  });
