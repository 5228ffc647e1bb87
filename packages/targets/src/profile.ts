/** The limits that every device of a platform guarantees. */

import type { FeatureName } from './feature-table.js';

/** A limit of a platform. */
export type LimitName =
  | 'textures'
  | 'samplers'
  | 'buffers'
  | 'blockBytes'
  | 'varyings'
  | 'attributes'
  | 'colorTargets'
  | 'storageBuffers'
  | 'storageTextures'
  | 'workgroupThreads'
  | 'workgroupDepth'
  | 'workgroupBytes';

/** Where a profile is stricter than the others of its target. */
export type Restriction =
  /** A shader cannot ask where its draw starts, so the host says so in a block. */
  | 'hidesDrawBases'
  /** The vertex and instance indices each take an attribute. */
  | 'countsIndices'
  /** A texture counts once for each sampler that it is read with. */
  | 'countsPairs';

/** The limits of one platform. */
export interface Profile {
  readonly name: string;
  /** The guaranteed limits, for each stage. */
  readonly limits: Readonly<Record<LimitName, number>>;
  readonly restrictions?: readonly Restriction[];
  /** What a later profile of its target has, and this one does not. */
  readonly lacks?: readonly FeatureName[];
  /** The most storage buffers that the two stages of a draw may read together, where that is less than each one's limit. */
  readonly drawBuffers?: number;
}

export const KIB = 1024;

/** GL ES and WebGPU's compatibility mode count pairs of a texture and a sampler. Each of our textures has one sampler. */
export const portable = (name: string, more: Partial<Profile['limits']> = {}): Profile => ({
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
