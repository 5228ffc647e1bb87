import {
  contains,
  inlineFunctions,
  isKernelInstruction,
  needsDerivatives,
  type Instruction,
  type Module,
} from '@mordant/ir';

/**
 * Inlines every function that is not pure arithmetic on its arguments. Afterwards all samples, uniforms, derivatives
 * and discards stand in the entry point, so no later stage needs to look through a call.
 */
export const inlineImpureFunctions = (module: Module): Module =>
  inlineFunctions(module, (body) => contains(body, isImpure));

function isImpure(instruction: Instruction): boolean {
  if (instruction.op === 'load' || instruction.op === 'store') return instruction.variable.space !== 'local';
  // Whether the test of a `uniformIf` is uniform depends on the caller.
  if (instruction.op === 'if') return instruction.uniform;
  return (
    instruction.op === 'texture' ||
    instruction.op === 'discard' ||
    isKernelInstruction(instruction) ||
    needsDerivatives(instruction)
  );
}
