/** Features of a foreign shader that its target can express, but that the target's smallest profile cannot load. */

import { instructionsOf, positionOf, type BuiltVariant, type Diagnostic, type Instruction } from '@mordant/ir';
import type { Platform } from './platforms.js';
import type { Restriction } from './profile.js';

interface Refusal {
  readonly restriction: Restriction;
  readonly feature: string;
  readonly fix: string;
  isUsedBy(instruction: Instruction): boolean;
}

const REFUSALS: readonly Refusal[] = [
  {
    restriction: 'constantComparisons',
    feature: 'a comparison sampler that its host binds',
    fix: 'Add `--profile metal-a11` if it need not run on A8 or in the iOS simulator. Or convert it with `--to ts`, and state the comparison on its texture.',
    isUsedBy: (read) => read.op === 'texture' && read.mode === 'compare',
  },
  {
    restriction: 'perspectiveOnly',
    feature: 'linear (`noperspective`) interpolation',
    fix: 'Add `--profile webgpu`, or interpolate with perspective.',
    isUsedBy: (access) =>
      (access.op === 'load' || access.op === 'store') && 'linear' in access.variable && access.variable.linear === true,
  },
];

export function checkRestrictions({ shader, passes }: BuiltVariant, { name, restrictions }: Platform): Diagnostic[] {
  if (shader.kind !== 'foreign') return [];
  return REFUSALS.flatMap(({ restriction, feature, fix, isUsedBy }) => {
    if (!restrictions?.includes(restriction)) return [];
    const user = instructionsOf(passes[0]!.stages[shader.stage]!.module.body).find(isUsedBy);
    const message = `This shader uses ${feature}, which ${name} cannot load.`;
    return user ? [{ code: 'platform-limit', message, position: positionOf(user), fix }] : [];
  });
}
