import {
  budgetOf,
  checkBudget,
  checkLimits,
  checkPlatform,
  interfaceOfVariant,
  lightingOf,
  listBranches,
  listHoisted,
  listMovedSamples,
  measurePlatform,
  MEASURES,
  reportSamples,
  reportTextures,
  slotMapOf,
  stageCostsOf,
  type Excess,
  type PassReport,
  type VariantReport,
} from '@mordant/analysis';
import type { Diagnostic } from '@mordant/ir';
import { checkFeatures, type Platform } from '@mordant/targets';
import type { Settings } from '../settings.js';
import { VariantBuilds } from '../variant-builds.js';
import { adviseOnEffects } from './effect-advice.js';
import { attributeCosts } from './effect-costs.js';
import { proveParasiticEffects } from './prove.js';

export interface Assessment {
  readonly report: VariantReport;
  readonly diagnostics: readonly Diagnostic[];
}

/** Counts what a variant costs, checks its budgets and proves its claims, all from the SPIR-V that ships. */
export function assess(builds: VariantBuilds, { platforms, budgets, slots, bindings, costs }: Settings): Assessment {
  const built = builds.shipped;
  const { variant } = built;
  const textures = reportTextures(built);
  const materialTextures = textures.filter(({ owner }) => owner === 'material');
  const measured = platforms.map((platform) => measurePlatform(builds.on(platform), platform));
  const budget = budgetOf(built.shader, variant, budgets);
  const { proofs, diagnostics: brokenClaims } = proveParasiticEffects(builds);
  const overLimits = checkLimits(built, platforms, measured, textures);
  const withAdvice = (excess: Excess): Diagnostic => ({
    ...excess.diagnostic,
    advice: [...(excess.diagnostic.advice ?? []), ...adviseOnEffects(builds, excess)],
  });
  return {
    report: {
      name: variant.name,
      tier: variant.tier,
      materialTextures: materialTextures.length,
      budget,
      textures,
      interface: interfaceOfVariant(built, { slots, bindings }),
      ...reportSamples(built),
      uniformBytes: MEASURES.uniformBytes(built),
      platforms: measured,
      proofs,
      hoisted: listHoisted(built),
      branches: listBranches(built),
      movedSamples: listMovedSamples(built),
      ...(costs && { passes: reportPasses(builds, platforms), costs: attributeCosts(builds) }),
    },
    diagnostics: [
      ...[...checkBudget(built, budget, materialTextures), ...overLimits].map(withAdvice),
      ...(overLimits.length > 0 ? [] : platforms.flatMap((platform) => checkPlatform(builds.on(platform), platform))),
      ...checkFeatures(built, platforms),
      ...brokenClaims,
    ],
  };
}

function reportPasses(builds: VariantBuilds, platforms: readonly Platform[]): PassReport[] {
  const { passes, hosted } = builds.shipped;
  return passes.map((pass, index) => ({
    name: pass.pass.name,
    stages: stageCostsOf(pass, builds.shipped),
    slots: hosted ? [] : platforms.map((platform) => slotMapOf(builds.on(platform).passes[index]!, platform)),
    ...(hosted && lightingOf(hosted.passes[index]!)),
  }));
}
