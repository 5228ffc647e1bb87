import {
  MAIN_PASS,
  positionOf,
  sizeOf,
  STAGES,
  walkModule,
  type Diagnostic,
  type Formula,
  type Origin,
  type Slot,
} from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import { declaredRanges } from './analyses/parameter-reads.js';
import { countSamples } from './analyses/sample-counts.js';
import { checkLimits, measurePlatform } from './budgets/limits.js';
import { checkTextureBudget, reportTextures } from './budgets/textures.js';
import type { BuiltVariant } from './build-variant.js';
import { proveParasiticEffects } from './proof/prove.js';
import { located, type BranchReport, type HoistedReport, type VariantReport } from './report.js';

export interface Assessment {
  readonly report: VariantReport;
  readonly diagnostics: readonly Diagnostic[];
}

/** Counts what a variant costs, checks its budgets and proves its claims, all from the SPIR-V that ships. */
export function assess(built: BuiltVariant, targets: readonly Target[]): Assessment {
  const { variant, passes, materialBlock } = built;
  const textures = reportTextures(built);
  const materialTextures = textures.filter(({ owner }) => owner === 'material');
  const platforms = targets.map((target) => measurePlatform(built, target));
  const { proofs, diagnostics: brokenClaims } = proveParasiticEffects(built);
  const mainPixel = passes.find(({ pass }) => pass.name === MAIN_PASS)!.stages.fragment.module;
  const [min, max] = countSamples(mainPixel.body, declaredRanges(materialBlock));
  return {
    report: {
      name: variant.name,
      materialTextures: materialTextures.length,
      textureBudget: variant.textureBudget ?? null,
      textures,
      samples: { min, max: Number.isFinite(max) ? max : null },
      uniformBytes: sizeOf(materialBlock.variable.type),
      platforms,
      proofs,
      hoisted: listHoisted(built),
      branches: listBranches(built),
      movedSamples: passes.flatMap(({ moved }) =>
        moved.map(({ sample, outOf }) => ({
          texture: sample.texture.name,
          position: positionOf(sample),
          outOf: positionOf(outOf),
        })),
      ),
    },
    diagnostics: [
      ...checkTextureBudget(built, materialTextures),
      ...checkLimits(built, platforms, textures),
      ...brokenClaims,
    ],
  };
}

function listBranches({ passes }: BuiltVariant): BranchReport[] {
  const branches = new Map<string, Origin>();
  for (const { stages } of passes) {
    for (const stage of STAGES) {
      walkModule(stages[stage].module, (instruction) => {
        const origin = instruction.op === 'if' && !instruction.uniform ? instruction.origins[0] : undefined;
        if (origin) branches.set(`${stage} ${origin.id}`, origin);
      });
    }
  }
  return [...branches.values()].map((origin) => located({ owner: origin.owner.name }, [origin]));
}

function listHoisted({ hoisted, materialBlock }: BuiltVariant): HoistedReport[] {
  return hoisted.flatMap(({ block, owner, saved }) => {
    const position = materialBlock.positions.get(block.variable)?.get(0);
    if (position === undefined) return [];
    const { name, type } = materialBlock.variable.type.members[position]!;
    const parameters = new Set(cellsBehind(block.slots[0]!).map((cell) => cell.replace(/\[\d+\]/, '[]')));
    return [{ member: name, owner: owner?.name ?? '', parameters: [...parameters], bytes: sizeOf(type), saves: saved }];
  });
}

/** Their names, in the order of first use. */
function cellsBehind(slots: readonly Slot[]): string[] {
  const names = new Set<string>();
  const visited = new Set<Formula>();
  const pending = slots.map(({ formula }) => formula).toReversed();
  for (let formula = pending.pop(); formula; formula = pending.pop()) {
    if (formula.op === 'cell') names.add(formula.name);
    if (formula.op === 'cell' || formula.op === 'constant' || visited.has(formula)) continue;
    visited.add(formula);
    for (let index = formula.operands.length - 1; index >= 0; index--) pending.push(formula.operands[index]!);
  }
  return [...names];
}
