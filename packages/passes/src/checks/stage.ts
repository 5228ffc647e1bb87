import { needsDerivatives, positionOf, type Module } from '@mordant/ir';
import { checkEach } from './findings.js';

/** Refuses fragment-only operations in other stages. The DSL itself keeps writes and atomics out of other stages. */
export function checkStage(module: Module): void {
  if (module.stage === 'fragment') return;
  checkEach(module, (instruction) => {
    if (instruction.op !== 'discard' && !needsDerivatives(instruction)) return undefined;
    const fault = { code: 'wrong-stage', position: positionOf(instruction) } as const;
    if (instruction.op === 'texture') {
      return {
        ...fault,
        message: `A ${module.stage === 'vertex' ? 'vertex' : 'kernel'} has no neighbouring pixels from which to choose a mip level.`,
        fix: 'Use `sampleLevel`.',
      };
    }
    const name = instruction.op === 'apply' ? instruction.builtin : instruction.op;
    return {
      ...fault,
      message: `\`${name}\` works only on pixels, but this is the ${module.stage} stage.`,
      fix: 'Move it to the fragment stage.',
    };
  });
}
