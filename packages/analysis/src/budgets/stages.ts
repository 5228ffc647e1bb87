/** The stages that a budget holds for: every one, of every pass. */

import type { Stage } from '@mordant/format';
import { MAIN_PASS, stagesOf, type BuiltPass, type BuiltVariant } from '@mordant/ir';
import { declaredRanges } from '@mordant/passes';
import { countSamples } from '../costs/sample-counts.js';
import type { VariantReport } from '../report.js';

export interface PassStage {
  readonly pass: BuiltPass;
  readonly stage: Stage;
}

/** The stage that the report's own figures are for. */
export const isMain = ({ pass, stage }: PassStage): boolean => pass.pass.name === MAIN_PASS && stage !== 'vertex';

/** The stage with the highest figure, which in a tie is the main one. A foreign shader's other stage is a stand-in. */
export function costliest(
  { passes, shader }: BuiltVariant,
  figureOf: (at: PassStage) => number,
): PassStage & { readonly amount: number } {
  return passes
    .flatMap((pass) =>
      (shader.kind === 'foreign' ? [shader.stage] : stagesOf(pass.stages).toReversed()).map((stage) => ({
        pass,
        stage,
      })),
    )
    .map((at) => ({ ...at, amount: figureOf(at) }))
    .reduce((most, next) => (next.amount > most.amount || (next.amount === most.amount && isMain(next)) ? next : most));
}

export function reportSamples(built: BuiltVariant): Pick<VariantReport, 'samples' | 'mostSamples'> {
  const ranges = declaredRanges(built.materialBlock);
  const samplesOf = ({ pass, stage }: PassStage) => countSamples(pass.stages[stage]!.module.body, ranges);
  const main = built.passes.find(({ pass }) => pass.name === MAIN_PASS)!;
  const samples = samplesOf({ pass: main, stage: main.stages.compute ? 'compute' : 'fragment' });
  const most = costliest(built, (at) => (isMain(at) ? samples : samplesOf(at)).max ?? Infinity);
  if (isMain(most)) return { samples };
  return { samples, mostSamples: { pass: most.pass.pass.name, stage: most.stage, ...samplesOf(most) } };
}
