import { TARGETS, type Target } from '@mordant/runtime';
import type { MetalSlotRules, Rules, SlotKind } from '../config.js';
import type { LimitName } from '../report.js';

/** Where a profile is stricter than the others of its target. */
export type Restriction =
  /** No host can bind a comparison sampler. */
  | 'constantComparisons'
  /** No varying is interpolated on the screen. */
  | 'perspectiveOnly'
  /** The vertex and instance indices each take an attribute. */
  | 'countsIndices'
  /** A texture counts once for each sampler that it is read with. */
  | 'countsPairs';

export interface Profile {
  readonly name: string;
  /** Guaranteed, for each stage. */
  readonly limits: Readonly<Record<LimitName, number>>;
  readonly restrictions?: readonly Restriction[];
}

const KIB = 1024;

/** On Metal, storage shares the tables of buffers and textures. A pipeline with many registers may allow fewer threads. */
const metal = (
  name: string,
  textures: number,
  varyings: number,
  workgroupThreads: number,
  workgroupBytes: number,
): Profile => ({
  name: `Metal (${name})`,
  limits: {
    textures,
    samplers: 16,
    buffers: 31,
    blockBytes: Infinity,
    varyings,
    attributes: 31,
    colorTargets: 8,
    storageBuffers: 31,
    storageTextures: 8,
    workgroupThreads,
    workgroupDepth: workgroupThreads,
    workgroupBytes,
  },
});

/** GL ES and WebGPU's compatibility mode count pairs of a texture and a sampler. Each of our textures has one sampler. */
const portable = (name: string, more: Partial<Profile['limits']> = {}): Profile => ({
  name,
  limits: {
    textures: 16,
    samplers: 16,
    buffers: 12,
    blockBytes: 16 * KIB,
    varyings: 15,
    attributes: 16,
    colorTargets: 4,
    storageBuffers: 4,
    storageTextures: 4,
    workgroupThreads: 128,
    workgroupDepth: 64,
    workgroupBytes: 16 * KIB,
    ...more,
  },
});

/** The first of each target is its smallest. */
export const PROFILES = {
  msl: {
    'metal-a8': { ...metal('A8 to A10', 31, 15, 512, 16_352), restrictions: ['constantComparisons'] },
    'metal-a11': metal('A11 and A12', 96, 31, 1024, 32 * KIB),
    'metal-a13': metal('A13 on, and Mac', 128, 31, 1024, 32 * KIB),
  },
  // Only kernels need ES 3.1, so its limits are those that apply to them.
  'glsl-es': { gles3: portable('GL ES 3.0 and WebGL2') },
  wgsl: {
    'webgpu-compatibility': {
      ...portable('WebGPU (compatibility)', { storageBuffers: 8 }),
      restrictions: ['perspectiveOnly', 'countsIndices', 'countsPairs'],
    },
    webgpu: portable('WebGPU', {
      storageBuffers: 8,
      workgroupThreads: 256,
      blockBytes: 64 * KIB,
      varyings: 16,
      colorTargets: 8,
    }),
  },
  // Vulkan promises 64 components, of which the position takes four.
  spirv: { 'vulkan-android': portable('Vulkan on Android') },
} satisfies Record<Target, Record<string, Profile>>;

export type ProfileOf<Name extends Target> = keyof (typeof PROFILES)[Name];

/** How a target with flat tables hands out slots. */
export interface Tables extends MetalSlotRules {
  /** Metal has a table for each stage, and GL one for the whole program. Either way a resource has one slot. */
  readonly scope: 'stage' | 'program';
  /** GL has no table of samplers: a texture's unit is its sampler's too. */
  readonly sizes: { readonly [Kind in SlotKind]?: number };
}

/** A target as one build sees it. */
export interface Platform extends Profile {
  readonly target: Target;
  readonly profile: string;
  readonly tables: Tables | undefined;
}

/** MAX_COMBINED_TEXTURE_IMAGE_UNITS and MAX_UNIFORM_BUFFER_BINDINGS of OpenGL ES 3.0. */
const GL_TABLES = { textures: 32, buffers: 24 };

function tablesOf(
  target: Target,
  { textures, samplers, buffers }: Profile['limits'],
  slots: Rules['slots'],
): Tables | undefined {
  if (target === 'msl') return { ...slots?.msl, scope: 'stage', sizes: { textures, samplers, buffers } };
  return target === 'glsl-es' ? { ...slots?.[target], scope: 'program', sizes: GL_TABLES } : undefined;
}

function checkAmong(kind: string, name: string, choices: readonly string[]): void {
  if (!choices.includes(name))
    throw new TypeError(`There is no ${kind} ${name}. The choices are: ${choices.join(', ')}.`);
}

export function platformsOf({ targets = TARGETS, profiles, slots }: Rules): Platform[] {
  for (const target of targets) checkAmong('target', target, TARGETS);
  return TARGETS.filter((target) => targets.includes(target)).map((target) => {
    const choices: Record<string, Profile> = PROFILES[target];
    const profile = profiles?.[target] ?? Object.keys(choices)[0]!;
    checkAmong(`${target} profile`, profile, Object.keys(choices));
    const chosen = choices[profile]!;
    return { ...chosen, target, profile, tables: tablesOf(target, chosen.limits, slots) };
  });
}
