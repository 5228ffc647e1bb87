/** The parts of a variant's report that only list what its code has. */

import { eachStage, siteOf, sizeOf, walkModule, type BuiltVariant, type Instruction, type Origin } from '@mordant/ir';
import { cellsBehind } from '@mordant/passes';
import { located, withSites } from './located.js';
import type { BranchReport, HoistedReport, MovedSampleReport } from './report.js';

/** The bounds test that the compiler adds around a write has the write's origin, not that of a branch. */
const isBoundsTest = ({ origins }: Instruction): boolean => origins[0]?.id === undefined;

export function listBranches({ passes }: BuiltVariant): BranchReport[] {
  const branches = new Map<string, Origin>();
  for (const { module } of passes.flatMap(({ stages }) => eachStage(stages))) {
    walkModule(module, (branch) => {
      if (branch.op === 'if' && !branch.uniform && !isBoundsTest(branch))
        branches.set(`${module.stage} ${branch.origins[0]!.id}`, branch.origins[0]!);
    });
  }
  return [...branches.values()].map((origin) => located({ owner: origin.owner.name }, [origin]));
}

export function listHoisted({ hoisted, materialBlock }: BuiltVariant): HoistedReport[] {
  return hoisted.flatMap(({ block, owner, saved }) => {
    const position = materialBlock.positions.get(block.variable)?.get(0);
    if (position === undefined) return [];
    const { name, type } = materialBlock.variable.type.members[position]!;
    const parameters = cellsBehind(block.slots[0]!);
    return [{ member: name, owner: owner?.name ?? '', parameters, bytes: sizeOf(type), saves: saved }];
  });
}

export const listMovedSamples = ({ passes }: BuiltVariant): MovedSampleReport[] =>
  passes
    .flatMap(({ moved }) => moved)
    .map(({ sample, outOf }) =>
      withSites({ texture: sample.texture.name }, { position: siteOf(sample), outOf: siteOf(outOf) }),
    );
