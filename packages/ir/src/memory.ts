/** What an invocation shares with the others and with the host. If it can change, another may change it at any time. */

import type { StorageAccess, StorageFormat } from '@mordant/format';
import type { Site } from './diagnostics.js';
import { roundUp } from './layout.js';
import type { Placement } from './resources.js';
import { STORAGE_FORMATS } from './texture-formats.js';
import { componentCount, I32, partType, vectorType, type ArrayType, type Type } from './types.js';

export interface WorkgroupMemory {
  readonly space: 'workgroup';
  readonly name: string;
  readonly type: Type;
}

/** The length of a buffer whose size only the host knows. */
export const UNSIZED = 0;

/**
 * An array of scalars, or of vectors of two or four, which every target lays out alike. A front end reads any other
 * layout as words.
 */
export interface StorageBuffer {
  readonly space: 'buffer';
  readonly name: string;
  readonly type: ArrayType;
  /** The declared element type, where `type` has only its words. */
  readonly element?: Type;
  readonly isWritable: boolean;
  /** Its front end keeps each index below the host's length, once for a whole element, so no word needs a test. */
  readonly checksOwnIndices?: boolean;
  readonly placement?: Placement;
  /** GL's binding point or image unit, where a foreign shader has chosen one. */
  readonly unit?: number;
  readonly site?: Site;
}

export interface StorageTexture {
  readonly space: 'image';
  readonly name: string;
  readonly dimension: '2d' | '2d-array' | '3d';
  readonly format: StorageFormat;
  readonly access: StorageAccess;
  readonly placement?: Placement;
  /** GL's binding point or image unit, where a foreign shader has chosen one. */
  readonly unit?: number;
  readonly site?: Site;
}

export type Memory = WorkgroupMemory | StorageBuffer | StorageTexture;

export const canChange = (memory: Memory): boolean =>
  memory.space === 'workgroup' || (memory.space === 'buffer' ? memory.isWritable : memory.access !== 'read');

export const texelType = ({ format }: StorageTexture): Type => vectorType(STORAGE_FORMATS[format].scalar, 4);

/** What `extent` gives: the width and height, and then the depth or the number of layers. */
export const extentType = ({ dimension }: StorageTexture): Type => vectorType('i32', dimension === '2d' ? 2 : 3);

/** The types of the operands that say which texel. */
export function texelAddress({ dimension }: StorageTexture): [coordinates: Type, layer?: Type] {
  const coordinates = vectorType('i32', dimension === '3d' ? 3 : 2);
  return dimension === '2d-array' ? [coordinates, I32] : [coordinates];
}

/** As std430 and WGSL lay a value out, in buffers and in workgroup memory. A bool counts as four bytes. */
export function packedLayout(type: Type): { size: number; alignment: number; offsets: number[] } {
  if (type.kind === 'vector')
    return { size: 4 * type.size, alignment: type.size === 3 ? 16 : 4 * type.size, offsets: [] };
  if (type.kind !== 'struct') {
    const part = partType(type, 0);
    const { size, alignment } = packedLayout(part);
    return { size: (roundUp(size, alignment) * componentCount(type)) / componentCount(part), alignment, offsets: [] };
  }
  let [end, widest] = [0, 4];
  const offsets = type.members.map((member) => {
    const { size, alignment } = packedLayout(member.type);
    const offset = roundUp(end, alignment);
    [end, widest] = [offset + size, Math.max(widest, alignment)];
    return offset;
  });
  return { size: roundUp(end, widest), alignment: widest, offsets };
}
