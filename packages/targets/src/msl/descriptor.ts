import { once } from '../once.js';
import { KIB, type Profile } from '../profile.js';
import type { TargetDescriptor } from '../target.js';
import { METAL_OPTIONS } from './options.js';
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

const TABLE_NAMES: Record<string, string> = { textures: 'texture', samplers: 'sampler', buffers: 'buffer' };

export const MSL = {
  language: 'MSL',
  extension: 'metal',
  isDefault: true,
  hasNativeHosts: true,
  profiles: {
    'metal-a8': {
      ...metal('A8 to A10', 31, 15, 512, 16_352),
      restrictions: ['hidesDrawBases'],
      lacks: ['boundComparisons', 'cubeArrays', 'readWriteTextures'],
    },
    'metal-a11': metal('A11 and A12', 96, 31, 1024, 32 * KIB),
    'metal-a13': metal('A13 on, and Mac', 128, 31, 1024, 32 * KIB),
  },
  slots: {
    scope: 'stage',
    sizes: { textures: 'limit', samplers: 'limit', buffers: 'limit' },
    storage: {
      readBuffers: 'buffers',
      writableBuffers: 'buffers',
      readTextures: 'textures',
      writableTextures: 'textures',
    },
    statesBufferSizes: true,
    holdsVertexData: true,
    // A8 and the iOS simulator compare only with a sampler whose state is in the code.
    declaresComparisons: true,
    spell: (kind, slot) => `${TABLE_NAMES[kind]}(${slot})`,
  },
  // For `precise`, MSL has only a pragma for a whole file or function, which the compilers of older devices ignore.
  lacks: ['precise', 'invariantVaryings'],
  framebufferFetch: 'by default',
  foreign: { keepsMediump: false, needsUniformSamples: false, clashes: () => false },
  manifest: { metal: METAL_OPTIONS },
  load: once(async () => (await import('./emit.js')).emitMsl),
} satisfies TargetDescriptor;
