import { modulePass } from '@mordant/ir';
import { once } from '../once.js';
import { KIB } from '../profile.js';
import { dropUnitPointSize } from '../rewrites/point-size.js';
import type { TargetDescriptor } from '../target.js';

const REGISTERS = { buffers: 'b', textures: 't', samplers: 's', writable: 'u' };

export const HLSL = {
  language: 'HLSL',
  extension: 'hlsl',
  isDefault: false,
  hasNativeHosts: true,
  profiles: {
    // Feature level 11_0, from the constants of d3d11.h.
    d3d11: {
      name: 'Direct3D 11',
      limits: {
        textures: 128,
        samplers: 16,
        // The last of the 14 is for the number of workgroups.
        buffers: 13,
        blockBytes: 64 * KIB,
        // Each stage has 32 registers of input. The position takes one, and so do the vertex and instance indices.
        varyings: 31,
        attributes: 30,
        colorTargets: 8,
        storageBuffers: 128,
        storageTextures: 8,
        workgroupThreads: 1024,
        workgroupDepth: 64,
        workgroupBytes: 32 * KIB,
      },
    },
  },
  slots: {
    scope: 'stage',
    sizes: { textures: 'limit', samplers: 'limit', buffers: 'limit' },
    storage: {
      readBuffers: 'textures',
      writableBuffers: 'writable',
      readTextures: 'textures',
      writableTextures: 'writable',
    },
    writableSlots: 8,
    spell: (table, slot) => `${REGISTERS[table]}${slot}`,
  },
  lacks: ['pointSize', 'pointCoord', 'samplerThatAlsoCompares'],
  foreign: {
    keepsMediump: true,
    needsUniformSamples: false,
    rewrites: [modulePass('drop-unit-point-size', dropUnitPointSize)],
    clashes: () => false,
  },
  load: once(async () => (await import('./emit.js')).emitHlsl),
} satisfies TargetDescriptor;
