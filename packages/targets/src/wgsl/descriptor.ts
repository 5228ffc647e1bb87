import { modulePass } from '@mordant/ir';
import { once } from '../once.js';
import { KIB, portable } from '../profile.js';
import { dropUnitPointSize } from '../rewrites/point-size.js';
import { sharingPasses } from '../share-passes.js';
import type { TargetDescriptor } from '../target.js';
import { adaptToWebGpu } from './foreign.js';

const loadBackend = once(async () => (await import('./emit.js')).emitWgsl);

export const WGSL = {
  language: 'WGSL',
  extension: 'wgsl',
  isDefault: true,
  hasNativeHosts: false,
  profiles: {
    'webgpu-compatibility': {
      ...portable('WebGPU (compatibility)', { storageBuffers: 8 }),
      restrictions: ['countsIndices', 'countsPairs'],
      lacks: ['noperspective', 'cubeArrays', 'vertexStorage', 'comparedAndRawDepth'],
      // Its `maxStorageBuffersInFragmentStage`.
      drawBuffers: 4,
    },
    webgpu: portable('WebGPU', {
      storageBuffers: 8,
      workgroupThreads: 256,
      blockBytes: 64 * KIB,
      varyings: 16,
      colorTargets: 8,
    }),
  },
  lacks: ['precise', 'pointSize', 'pointCoord', 'invariantVaryings', 'samplerThatAlsoCompares', 'earlyTests'],
  foreign: {
    keepsMediump: true,
    needsUniformSamples: true,
    rewrites: [modulePass('drop-unit-point-size', dropUnitPointSize), modulePass('adapt-to-webgpu', adaptToWebGpu)],
    clashes: ({ isSameGroup }) => isSameGroup,
  },
  load: async () => sharingPasses(await loadBackend()),
} satisfies TargetDescriptor;
