import { eachStage, positionOf, sizeOf, walkModule, type Diagnostic, type Instruction, type Origin } from '@mordant/ir';
import { cellsBehind } from './analyses/cells.js';
import { adviseOnEffects, adviseOnPacking } from './budgets/advice.js';
import { budgetOf, checkBudget } from './budgets/budgets.js';
import { checkLimits, measurePlatform, type Adviser } from './budgets/limits.js';
import { reportSamples } from './budgets/stages.js';
import { reportTextures } from './budgets/textures.js';
import type { BuiltVariant } from './build-variant.js';
import { attributeCosts, reportPasses } from './costs/variant-costs.js';
import { checkFeatures } from './foreign/features.js';
import { interfaceOfVariant } from './gate/describe-interface.js';
import { proveParasiticEffects } from './proof/prove.js';
import { located, type BranchReport, type HoistedReport, type VariantReport } from './report.js';
import type { Settings } from './settings.js';

export interface Assessment {
  readonly report: VariantReport;
  readonly diagnostics: readonly Diagnostic[];
}

/** Counts what a variant costs, checks its budgets and proves its claims, all from the SPIR-V that ships. */
export function assess(built: BuiltVariant, { platforms, budgets, costs }: Settings): Assessment {
  const { variant, passes, materialBlock } = built;
  const textures = reportTextures(built);
  const materialTextures = textures.filter(({ owner }) => owner === 'material');
  const measured = platforms.map((platform) => measurePlatform(built, platform));
  const budget = budgetOf(built.shader, variant, budgets);
  const { proofs, diagnostics: brokenClaims } = proveParasiticEffects(built);
  const advise: Adviser = (name, measure, limit) => [
    ...(name === 'textures' ? adviseOnPacking(built, name) : []),
    ...adviseOnEffects(built, measure, limit),
  ];
  return {
    report: {
      name: variant.name,
      tier: variant.tier,
      materialTextures: materialTextures.length,
      budget,
      textures,
      interface: interfaceOfVariant(built),
      ...reportSamples(built),
      uniformBytes: sizeOf(materialBlock.variable.type),
      platforms: measured,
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
      ...(costs && { passes: reportPasses(built, platforms), costs: attributeCosts(built) }),
    },
    diagnostics: [
      ...checkBudget(built, budget, materialTextures),
      ...checkLimits(built, platforms, measured, { textures, advise }),
      ...checkFeatures(built, platforms),
      ...brokenClaims,
    ],
  };
}

/** The compiler's own test around a write has the write's origin, which is no branch's. */
const isBoundsTest = ({ origins }: Instruction): boolean => origins[0]?.id === undefined;

function listBranches({ passes }: BuiltVariant): BranchReport[] {
  const branches = new Map<string, Origin>();
  for (const { stages } of passes) {
    for (const { module } of eachStage(stages)) {
      walkModule(module, (instruction) => {
        const origin =
          instruction.op === 'if' && !instruction.uniform && !isBoundsTest(instruction)
            ? instruction.origins[0]
            : undefined;
        if (origin) branches.set(`${module.stage} ${origin.id}`, origin);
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
    const parameters = cellsBehind(block.slots[0]!);
    return [{ member: name, owner: owner?.name ?? '', parameters, bytes: sizeOf(type), saves: saved }];
  });
}
