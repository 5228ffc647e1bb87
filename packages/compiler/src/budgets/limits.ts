/** Measures a variant against the limits of its platforms. These cannot be overridden. */

import { interfaceOf, sizeOf, STAGES, type Diagnostic, type Module, type StageVariable } from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import type { BuiltVariant } from '../build-variant.js';
import type { LimitName, PlatformReport, TextureReport } from '../report.js';
import { PLATFORMS, type Platform } from './platforms.js';
import { listTextures, titleOf } from './textures.js';

const locationsNeeded = (variables: readonly StageVariable[]): number =>
  Math.max(0, ...variables.map(({ slot }) => (typeof slot === 'number' ? slot + 1 : 0)));

interface Limit {
  readonly unit: string;
  readonly fix: string;
  measure(module: Module, platform: Platform): number;
}

const LIMITS: Readonly<Record<LimitName, Limit>> = {
  textures: {
    unit: 'textures in one stage',
    fix: 'Pack textures into spare channels or an array, or drop some.',
    measure: (module) => interfaceOf(module).textures.length,
  },
  samplers: {
    unit: 'samplers in one stage',
    fix: 'Give more textures the same filter and wrap: equal states share one sampler.',
    measure: (module) => interfaceOf(module).samplers.length,
  },
  buffers: {
    unit: 'buffers in one stage',
    fix: 'Join uniform blocks. On Metal, vertex data takes one buffer too.',
    measure(module, { isMetal }) {
      const { blocks, inputs } = interfaceOf(module);
      return blocks.length + Number(isMetal === true && module.stage === 'vertex' && locationsNeeded(inputs) > 0);
    },
  },
  blockBytes: {
    unit: 'bytes in one uniform block',
    fix: 'Shorten its arrays or lists, or keep the data in a texture.',
    measure: (module) => Math.max(0, ...interfaceOf(module).blocks.map((block) => sizeOf(block.type))),
  },
  varyings: {
    unit: 'varyings',
    fix: 'Pack short vectors together, or compute some in the fragment stage.',
    measure(module) {
      const { inputs } = interfaceOf(module);
      // WebGPU counts `front_facing` as one of them.
      return module.stage === 'fragment'
        ? locationsNeeded(inputs) + Number(inputs.some(({ slot }) => slot === 'frontFacing'))
        : 0;
    },
  },
  attributes: {
    unit: 'attribute locations',
    fix: 'Pack short vectors together, or declare fewer attributes.',
    measure: (module) => (module.stage === 'vertex' ? locationsNeeded(interfaceOf(module).inputs) : 0),
  },
  colorTargets: {
    unit: 'colour targets',
    fix: 'Draw in several passes.',
    measure: (module) => (module.stage === 'fragment' ? locationsNeeded(interfaceOf(module).outputs) : 0),
  },
};

const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];

export function measurePlatform({ passes }: BuiltVariant, target: Target): PlatformReport {
  const platform = PLATFORMS[target];
  const modules = passes.flatMap(({ stages }) => STAGES.map((stage) => stages[stage].module));
  const entries = LIMIT_NAMES.map((name) => {
    const used = Math.max(...modules.map((module) => LIMITS[name].measure(module, platform)));
    return [name, { used, limit: Number.isFinite(platform.limits[name]) ? platform.limits[name] : null }];
  });
  return { target, platform: platform.name, limits: Object.fromEntries(entries) };
}

export function checkLimits(
  built: BuiltVariant,
  platforms: readonly PlatformReport[],
  textures: readonly TextureReport[],
): Diagnostic[] {
  const exceeded = LIMIT_NAMES.flatMap((name): Diagnostic[] => {
    const over = platforms.filter(({ limits }) => limits[name].used > (limits[name].limit ?? Infinity));
    if (over.length === 0) return [];
    const used = Math.max(...over.map(({ limits }) => limits[name].used));
    const allowed = over.map(({ platform, limits }) => `${limits[name].limit} on ${platform}`).join(', ');
    const message = `${titleOf(built)} needs ${used} ${LIMITS[name].unit}, but the limit is ${allowed}.`;
    const notes = name === 'textures' ? listTextures(textures) : [];
    return [{ code: 'platform-limit', message, position: built.shader.site.position(), notes, fix: LIMITS[name].fix }];
  });
  return [...exceeded, ...platforms.flatMap(({ target }) => checkStatedSlots(built, PLATFORMS[target]))];
}

function checkStatedSlots({ passes }: BuiltVariant, { name, slots }: Platform): Diagnostic[] {
  return passes
    .flatMap(({ resources }) => resources.blocks)
    .filter(({ resource: { slot } }) => slots && slot !== undefined && slot >= slots.blocks)
    .map(({ resource: { type, slot, site } }) => ({
      code: 'platform-limit',
      message: `Block \`${type.name}\` claims slot ${slot}, but ${name} has only ${slots?.blocks}, counted from 0.`,
      position: site?.position(),
      fix: 'Give it a lower slot.',
    }));
}
