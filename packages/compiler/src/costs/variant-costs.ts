/** The figures of a whole variant, and what each of its effects adds to them. */

import { MAIN_PASS, mainStageOf, mapStages, ShaderError, sizeOf, type ByStage, type Stage } from '@mordant/ir';
import { declaredRanges } from '../analyses/parameter-reads.js';
import { assignSlots, RESOURCES_IN, SLOT_KINDS } from '../bind/slots.js';
import { measureStage } from '../budgets/limits.js';
import type { Platform } from '../budgets/platforms.js';
import { buildVariant, type BuiltPass, type BuiltVariant } from '../build-variant.js';
import { toBound, type EffectCosts, type PassReport, type SlotMap, type StageCost, type Totals } from '../report.js';
import { costOfStage } from './stage-cost.js';

const measured = new WeakMap<BuiltPass, ByStage<StageCost>>();

export function stageCostsOf(pass: BuiltPass, { materialBlock }: BuiltVariant): ByStage<StageCost> {
  if (!measured.has(pass))
    measured.set(
      pass,
      mapStages(pass.stages, ({ module }) => costOfStage(module, declaredRanges(materialBlock))),
    );
  return measured.get(pass)!;
}

export function reportPasses(built: BuiltVariant, platforms: readonly Platform[]): PassReport[] {
  return built.passes.map((pass) => ({
    name: pass.pass.name,
    stages: stageCostsOf(pass, built),
    slots: platforms.map((platform) => slotMapOf(pass, platform)),
  }));
}

function slotMapOf(pass: BuiltPass, platform: Platform): SlotMap {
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
  const storage = (['Buffers', 'Textures'] as const).flatMap((kind) =>
    tables?.scope === 'program'
      ? []
      : pass.resources[`storage${kind}`].map(({ name, stages, resource }) => ({
          kind: kind === 'Buffers' ? ('buffers' as const) : ('textures' as const),
          name,
          stages,
          ...(tables ? { slot: slots[`storage${kind}`].get(name)! } : resource.placement!),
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

/** As `Totals`, with `Infinity` where there is no bound. Each is worked out when it is asked for. */
export const MEASURES = {
  textures({ passes, shader }) {
    const names = passes.flatMap(({ resources }) => resources.textures.map(({ name }) => name));
    return new Set(names.filter((name) => !shader.engineTextures.includes(name))).size;
  },
  samples: (built) => STAGE_MEASURES.samples(mainStageOf(mainCosts(built))),
  arithmetic: (built) => STAGE_MEASURES.arithmetic(mainStageOf(mainCosts(built))),
  vertexArithmetic: (built) => {
    const { vertex } = mainCosts(built);
    return vertex ? STAGE_MEASURES.arithmetic(vertex) : 0;
  },
  instructions: (built) => mainStageOf(mainCosts(built)).estimates.instructions,
  registers: (built) => STAGE_MEASURES.registers(mainStageOf(mainCosts(built))),
  uniformBytes: ({ materialBlock }) => sizeOf(materialBlock.variable.type),
} satisfies Record<keyof Totals, (built: BuiltVariant) => number>;

export type Measure = keyof typeof MEASURES;

const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

function mainCosts(built: BuiltVariant): ByStage<StageCost> {
  return stageCostsOf(
    built.passes.find(({ pass }) => pass.name === MAIN_PASS)!,
    built,
  );
}

/**
 * The same variant with the same channel map, but without some effects. Undefined where the rest does not compile, as
 * when one effect divides by what another sets. That is no fault of the variant that ships.
 */
export function buildWithout(
  { shader, variant, options }: BuiltVariant,
  without: readonly string[],
): BuiltVariant | undefined {
  try {
    return buildVariant(shader, variant, { ...options, without, onRecorded: undefined });
  } catch (error) {
    if (error instanceof ShaderError) return undefined;
    throw error;
  }
}

type Figures = Record<Measure, number>;

const figuresFrom = (figureOf: (measure: Measure) => number): Figures =>
  Object.fromEntries(MEASURE_NAMES.map((name) => [name, figureOf(name)])) as Figures;

const toTotals = (figures: Figures): Totals =>
  Object.fromEntries(MEASURE_NAMES.map((name) => [name, toBound(figures[name])])) as unknown as Totals;

/** An effect costs what removing it saves. The rows add up to the total. */
export function attributeCosts(built: BuiltVariant): EffectCosts {
  const figuresOf = (without: readonly string[]): Figures => {
    const rebuilt = without.length === 0 ? built : buildWithout(built, without);
    return figuresFrom((name) => (rebuilt ? MEASURES[name](rebuilt) : Number.NaN));
  };
  const names = built.variant.effects.map(({ name }) => name);
  const [total, base] = [figuresOf([]), figuresOf(names)];
  const savings = names.map((name) => {
    const without = names.length === 1 ? base : figuresOf([name]);
    const isHidden = (measure: Measure): boolean => without[measure] === Infinity && total[measure] === Infinity;
    // Beside another's loop with no bound, removing it shows nothing. What it adds to the base does.
    const alone = MEASURE_NAMES.some(isHidden) ? figuresOf(names.filter((other) => other !== name)) : total;
    return figuresFrom((measure) =>
      isHidden(measure) ? alone[measure] - base[measure] : total[measure] - without[measure],
    );
  });
  const shared = figuresFrom((measure) =>
    savings.reduce((rest, saved) => rest - saved[measure], total[measure] - base[measure]),
  );
  return {
    total: toTotals(total),
    base: toTotals(base),
    effects: names.map((name, index) => ({ name, ...toTotals(savings[index]!) })),
    shared: toTotals(shared),
  };
}
