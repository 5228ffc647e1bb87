import type { Target } from '@mordant/runtime';
import type { SlotScope } from '../bind/slots.js';
import type { LimitName } from '../report.js';

export interface Platform {
  readonly name: string;
  /** Guaranteed, for each stage. */
  readonly limits: Readonly<Record<LimitName, number>>;
  /** Of a target with flat tables: their scope, and how many indices there are for uniform blocks. */
  readonly slots?: { readonly scope: SlotScope; readonly blocks: number };
  /** Vertex data takes one of the buffer slots, and samplers are objects with slots of their own. */
  readonly isMetal?: boolean;
}

const KIB = 1024;

/** The smallest platform of each target. */
export const PLATFORMS: Readonly<Record<Target, Platform>> = {
  msl: {
    name: 'Metal (A8 to A10)',
    limits: {
      textures: 31,
      samplers: 16,
      buffers: 31,
      blockBytes: Infinity,
      varyings: 15,
      attributes: 31,
      colorTargets: 8,
    },
    slots: { scope: 'stage', blocks: 31 },
    isMetal: true,
  },
  'glsl-es': {
    name: 'GL ES 3.0 and WebGL2',
    limits: {
      textures: 16,
      samplers: 16,
      buffers: 12,
      blockBytes: 16 * KIB,
      varyings: 15,
      attributes: 16,
      colorTargets: 4,
    },
    slots: { scope: 'program', blocks: 24 },
  },
  wgsl: {
    name: 'WebGPU (compatibility)',
    limits: {
      textures: 16,
      samplers: 16,
      buffers: 12,
      blockBytes: 16 * KIB,
      varyings: 15,
      attributes: 16,
      colorTargets: 4,
    },
  },
  spirv: {
    name: 'Vulkan on Android',
    limits: {
      textures: 16,
      samplers: 16,
      buffers: 12,
      blockBytes: 16 * KIB,
      varyings: 16,
      attributes: 16,
      colorTargets: 4,
    },
  },
};
