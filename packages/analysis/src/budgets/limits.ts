/** Measures a variant against the limits of its platforms. These cannot be overridden. */

import type { Stage } from '@mordant/format';
import {
  instructionsOf,
  interfaceOf,
  packedLayout,
  roundUp,
  sizeOf,
  stagesOf,
  type BuiltPass,
  type BuiltVariant,
  type Diagnostic,
  type ModuleInterface,
  type Sampler,
  type StageVariable,
} from '@mordant/ir';
import {
  assignSlots,
  checkRestrictions,
  checkSlots,
  RESOURCES_IN,
  storageIn,
  withheldSlots,
  type LimitName,
  type PassSlots,
  type Platform,
  type SlotKind,
} from '@mordant/targets';
import { toBound, type PlatformReport, type TextureReport } from '../report.js';
import { measureHosted, takenBy } from './hosted.js';
import { adviseOnPacking } from './advice.js';
import type { Excess } from './excess.js';
import { listTextures, titleOf } from './textures.js';

/** One stage of one pass, on one platform. */
export interface Placed {
  readonly pass: BuiltPass;
  readonly stage: Stage;
  readonly platform: Platform;
  readonly slots: PassSlots;
}

const locationsNeeded = (variables: readonly StageVariable[]): number =>
  Math.max(0, ...variables.map(({ slot }) => (typeof slot === 'number' ? slot + 1 : 0)));

/** Where each stage has its own slot table, the slots that the engine reserves count as taken in each. */
function slotsTaken(kind: SlotKind, { pass, stage, platform: { tables }, slots }: Placed): number {
  const own = pass.resources[RESOURCES_IN[kind]].filter(({ stages }) => stages.includes(stage));
  if (tables?.scope !== 'stage') return own.length;
  return new Set([
    ...own.map(({ name }) => slots[RESOURCES_IN[kind]].get(name)),
    ...storageIn(kind, pass, slots, tables).flatMap(({ slot, stages }) => (stages.includes(stage) ? [slot] : [])),
    ...(kind === 'buffers' && slots.bufferSizes?.stages.includes(stage) ? [slots.bufferSizes.slot] : []),
    ...withheldSlots(tables, kind).filter((slot) => slot < tables.sizes[kind]!),
    ...(kind === 'buffers' && stage === 'vertex' ? slots.vertexBuffers : []),
  ]).size;
}

/** Counts pairs of a texture and a sampler. A foreign shader, or a depth that is also read as it is, can make more pairs than textures. */
function countPairs({ pass, stage }: Placed): number {
  const { module } = pass.stages[stage]!;
  const samplers = new Map(interfaceOf(module).textures.map((texture) => [texture, new Set<Sampler>()]));
  for (const read of instructionsOf(module.body))
    if (read.op === 'texture' && read.sampler) samplers.get(read.texture)!.add(read.sampler);
  return [...samplers.values()].reduce((sum, { size }) => sum + Math.max(size, 1), 0);
}

interface Limit {
  readonly unit: string;
  readonly fix: string;
  measure(used: ModuleInterface, placed: Placed): number;
}

const LIMITS: Readonly<Record<LimitName, Limit>> = {
  textures: {
    unit: 'textures in one stage',
    fix: 'Pack textures into spare channels or an array, or drop some.',
    measure: (_, placed) =>
      placed.platform.restrictions?.includes('countsPairs') ? countPairs(placed) : slotsTaken('textures', placed),
  },
  samplers: {
    unit: 'samplers in one stage',
    fix: 'Give more textures the same filter and wrap: equal states share one sampler.',
    measure: (_, placed) => slotsTaken('samplers', placed),
  },
  buffers: {
    unit: 'buffers in one stage',
    fix: 'Merge uniform blocks. On Metal, vertex data takes a buffer too.',
    measure: (_, placed) => slotsTaken('buffers', placed),
  },
  blockBytes: {
    unit: 'bytes in one uniform block',
    fix: 'Shorten its arrays or lists, or keep the data in a texture.',
    measure: ({ blocks }) => Math.max(0, ...blocks.map((block) => sizeOf(block.type))),
  },
  varyings: {
    unit: 'varyings',
    fix: 'Pack short vectors together, or compute some in the fragment stage.',
    // WebGPU counts `front_facing` as one of them.
    measure: ({ inputs, outputs }, { stage }) =>
      stage === 'vertex'
        ? locationsNeeded(outputs)
        : locationsNeeded(inputs) + Number(inputs.some(({ slot }) => slot === 'frontFacing')),
  },
  attributes: {
    unit: 'attribute locations',
    fix: 'Pack short vectors together, or declare fewer attributes. In compatibility mode, the vertex and instance indices take one each.',
    measure: ({ inputs }, { stage, platform: { restrictions } }) =>
      stage === 'vertex'
        ? Math.max(locationsNeeded(inputs), restrictions?.includes('countsIndices') ? inputs.length : 0)
        : 0,
  },
  colorTargets: {
    unit: 'colour targets',
    fix: 'Draw in several passes.',
    measure: ({ outputs }, { stage }) => (stage === 'fragment' ? locationsNeeded(outputs) : 0),
  },
  storageBuffers: {
    unit: 'storage buffers in one stage',
    fix: 'Merge buffers into one buffer of structs, or split the kernel.',
    measure: ({ storageBuffers }) => storageBuffers.length,
  },
  storageTextures: {
    unit: 'storage textures',
    fix: 'Write to the layers of one array texture, or split the kernel.',
    measure: ({ storageTextures }) => storageTextures.length,
  },
  workgroupThreads: {
    unit: 'invocations in a workgroup',
    fix: 'Make `workgroupSize` smaller, and dispatch more workgroups.',
    measure: (_, { pass }) => pass.stages.compute?.module.workgroupSize!.reduce((product, side) => product * side) ?? 0,
  },
  workgroupDepth: {
    unit: 'invocations along the Z of a workgroup',
    fix: 'Make X or Y the long side of `workgroupSize`.',
    measure: (_, { pass }) => pass.stages.compute?.module.workgroupSize![2] ?? 0,
  },
  workgroupBytes: {
    unit: 'bytes of workgroup memory',
    fix: 'Shorten its arrays, or work on smaller tiles.',
    // WebGPU rounds each variable up like this.
    measure: ({ workgroupMemory }) =>
      workgroupMemory.reduce((sum, { type }) => sum + roundUp(packedLayout(type).size, 16), 0),
  },
};

export const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];

export const measureStage = (name: LimitName, placed: Placed): number =>
  LIMITS[name].measure(interfaceOf(placed.pass.stages[placed.stage]!.module), placed);

function measureStages({ passes }: BuiltVariant, platform: Platform): (name: LimitName) => number {
  const stages = passes.flatMap((pass) => {
    const slots = assignSlots(pass, platform);
    return stagesOf(pass.stages).map((stage) => ({ pass, stage, platform, slots }));
  });
  return (name) => Math.max(...stages.map((placed) => measureStage(name, placed)));
}

export function measurePlatform(built: BuiltVariant, platform: Platform): PlatformReport {
  const { target, profile, name, renderer, limits } = platform;
  const usedOf = built.hosted && renderer ? measureHosted(built.hosted, renderer) : measureStages(built, platform);
  const entries = LIMIT_NAMES.map((limit) => {
    const used = usedOf(limit);
    return [limit, used === undefined ? { used: 0, limit: null } : { used, limit: toBound(limits[limit]) }];
  });
  return { target, profile, platform: name, limits: Object.fromEntries(entries) };
}

/** `reports` are of `platforms`, in order. */
export function checkLimits(
  built: BuiltVariant,
  platforms: readonly Platform[],
  reports: readonly PlatformReport[],
  textures: readonly TextureReport[],
): Excess[] {
  return LIMIT_NAMES.flatMap((name): Excess[] => {
    const excess = ({ limits }: PlatformReport): number => limits[name].used - (limits[name].limit ?? Infinity);
    const over = reports.filter((report) => excess(report) > 0);
    const [worst] = over.toSorted((a, b) => excess(b) - excess(a));
    if (!worst) return [];
    const platform = platforms[reports.indexOf(worst)]!;
    const hasWithheld =
      platform.tables?.scope === 'stage' &&
      name in RESOURCES_IN &&
      withheldSlots(platform.tables, name as SlotKind).length > 0;
    const allowed = over.map((report) => `${report.limits[name].limit} on ${report.platform}`).join(', ');
    const ofHost = platform.renderer && takenBy(platform.renderer, name);
    const others = hasWithheld
      ? ', with the slots that the config withholds'
      : ofHost
        ? `, with the engine's own ${ofHost}`
        : '';
    const needs = `${worst.limits[name].used} ${LIMITS[name].unit}${others}`;
    const diagnostic: Diagnostic = {
      code: 'platform-limit',
      message: `${titleOf(built)} needs ${needs}, but the limit is ${allowed}.`,
      position: built.shader.site.position(),
      notes: name === 'textures' ? listTextures(textures) : [],
      advice: name === 'textures' ? adviseOnPacking(built, name) : [],
      fix: LIMITS[name].fix,
    };
    const measure = (other: BuiltVariant): number => measurePlatform(other, platform).limits[name].used;
    return [{ diagnostic, limit: platform.limits[name], measure }];
  });
}

/** Finds what a platform refuses in a variant, other than exceeding its limits. */
export const checkPlatform = (built: BuiltVariant, platform: Platform): Diagnostic[] => [
  ...checkRestrictions(built, platform),
  ...(platform.tables ? built.passes.flatMap((pass) => checkSlots(pass, assignSlots(pass, platform), platform)) : []),
];
