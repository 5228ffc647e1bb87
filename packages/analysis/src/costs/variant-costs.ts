/** The figures of a whole variant. */

import type { Stage } from '@mordant/format';
import {
  engineTexturesOf,
  interfaceOf,
  MAIN_PASS,
  mainStageOf,
  mapStages,
  sizeOf,
  type BuiltPass,
  type BuiltVariant,
  type ByStage,
  type HostedPass,
  type ShippedStage,
} from '@mordant/ir';
import { declaredRanges } from '@mordant/passes';
import { assignSlots, RESOURCES_IN, SLOT_KINDS, storageIn, type Platform } from '@mordant/targets';
import { blockOf } from '../budgets/hosted.js';
import { measureStage } from '../budgets/limits.js';
import type { BoundResource, PassReport, SlotMap, StageCost, Totals } from '../report.js';
import { costOfStage } from './stage-cost.js';

const measured = new WeakMap<BuiltPass, ByStage<StageCost>>();

export function stageCostsOf(pass: BuiltPass, { materialBlock, hosted }: BuiltVariant): ByStage<StageCost> {
  const costOf = ({ module }: ShippedStage): StageCost => {
    const readsParameters = interfaceOf(module).blocks.some(
      ({ type }) => type.name === materialBlock.variable.type.name,
    );
    const blocks = hosted && (readsParameters ? [blockOf(hosted)] : []);
    return costOfStage(module, declaredRanges(materialBlock), blocks);
  };
  if (!measured.has(pass)) measured.set(pass, mapStages(pass.stages, costOf));
  return measured.get(pass)!;
}

/** How a host lights a pass, and what the material's own code costs for each light. */
export function lightingOf({ lighting, light }: HostedPass): Pick<PassReport, 'lighting' | 'perLight'> {
  return { lighting, ...(light && { perLight: costOfStage(light.module, () => undefined, []) }) };
}

export function slotMapOf(pass: BuiltPass, platform: Platform): SlotMap {
  const { target, tables } = platform;
  const slots = assignSlots(pass, platform);
  const bound = SLOT_KINDS.filter((kind) => !tables || kind in tables.sizes).flatMap((kind) =>
    pass.resources[RESOURCES_IN[kind]].map(({ name, stages, resource }) => ({
      kind,
      name,
      stages,
      ...(tables ? { slot: slots[RESOURCES_IN[kind]].get(name)! } : resource.placement!),
    })),
  );
  // Storage with a table of its own has no row in the map.
  const storage = (['buffers', 'textures'] as const).flatMap((kind): BoundResource[] =>
    tables
      ? storageIn(kind, pass, slots, tables).map(({ name, stages, slot }) => ({ kind, name, stages, slot }))
      : pass.resources[kind === 'buffers' ? 'storageBuffers' : 'storageTextures'].map(({ name, stages, resource }) => ({
          kind,
          name,
          stages,
          ...resource.placement!,
        })),
  );
  const roomIn = (stage: Stage) =>
    Object.fromEntries(
      SLOT_KINDS.map((kind) => {
        const used = measureStage(kind, { pass, stage, platform, slots });
        return [kind, { used, free: platform.limits[kind] - used }];
      }),
    ) as NonNullable<SlotMap['stages'][Stage]>;
  const reserved = SLOT_KINDS.flatMap((kind) => (tables?.reserved?.[kind] ?? []).map((slot) => ({ kind, slot })));
  return {
    target,
    stages: mapStages(pass.stages, (_, stage) => roomIn(stage)),
    bound: [...bound, ...storage],
    reserved,
    vertexBuffers: slots.vertexBuffers,
  };
}

/** What one invocation takes, with `Infinity` where there is no bound. */
export const STAGE_MEASURES = {
  samples: ({ samples }) => samples.max ?? Infinity,
  arithmetic: ({ estimates }) => estimates.arithmetic.longest.total ?? Infinity,
  registers: ({ estimates }) => estimates.registers,
} satisfies Record<string, (cost: StageCost) => number>;

/** The same figures as `Totals`, with `Infinity` where there is no bound. Each is computed on demand. */
export const MEASURES = {
  textures({ passes, shader }) {
    const names = passes.flatMap(({ resources }) => resources.textures.map(({ name }) => name));
    return new Set(names.filter((name) => !engineTexturesOf(shader).includes(name))).size;
  },
  samples: (built) => STAGE_MEASURES.samples(mainStageOf(mainCosts(built))),
  arithmetic: (built) => STAGE_MEASURES.arithmetic(mainStageOf(mainCosts(built))),
  vertexArithmetic: (built) => {
    const { vertex } = mainCosts(built);
    return vertex ? STAGE_MEASURES.arithmetic(vertex) : 0;
  },
  instructions: (built) => mainStageOf(mainCosts(built)).estimates.instructions,
  registers: (built) => STAGE_MEASURES.registers(mainStageOf(mainCosts(built))),
  uniformBytes: ({ materialBlock, hosted }) => sizeOf(hosted ? blockOf(hosted) : materialBlock.variable.type),
} satisfies Record<keyof Totals, (built: BuiltVariant) => number>;

export type Measure = keyof typeof MEASURES;

function mainCosts(built: BuiltVariant): ByStage<StageCost> {
  return stageCostsOf(
    built.passes.find(({ pass }) => pass.name === MAIN_PASS)!,
    built,
  );
}
