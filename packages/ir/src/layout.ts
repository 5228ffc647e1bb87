/** std140, the one layout of uniform blocks on every target (OpenGL ES 3.0, section 2.12.6.4). */

import { partCount, partType, type Scalar, type StructType, type Type } from './types.js';

export const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;

export function alignmentOf(type: Type): number {
  return type.kind === 'vector' && type.size < 3 ? 4 * type.size : 16;
}

export function sizeOf(type: Type): number {
  switch (type.kind) {
    case 'vector':
      return 4 * type.size;
    case 'matrix':
    case 'array':
      return partCount(type) * strideOf(type);
    case 'struct':
      return structLayout(type).size;
    case 'void':
      return 0;
  }
}

/** The bytes from one component, column or element to the next. */
export function strideOf(type: Type): number {
  return type.kind === 'vector' ? 4 : roundUp(sizeOf(partType(type, 0)), 16);
}

export function offsetOfPart(type: Type, index: number): number {
  return type.kind === 'struct' ? structLayout(type).offsets[index]! : index * strideOf(type);
}

export interface LaidOutScalar {
  readonly offset: number;
  readonly scalar: Scalar;
}

/** Every scalar of a type, in the order of its flattened components. */
export function scalarLayout(type: Type, offset = 0, scalars: LaidOutScalar[] = []): LaidOutScalar[] {
  if (type.kind === 'vector' && type.size === 1) scalars.push({ offset, scalar: type.scalar });
  for (let index = 0; index < partCount(type); index++) {
    scalarLayout(partType(type, index), offset + offsetOfPart(type, index), scalars);
  }
  return scalars;
}

interface StructLayout {
  readonly offsets: readonly number[];
  readonly size: number;
}

const structLayouts = new WeakMap<StructType, StructLayout>();

function structLayout(type: StructType): StructLayout {
  const known = structLayouts.get(type);
  if (known) return known;
  let end = 0;
  const offsets = type.members.map((member) => {
    const offset = member.offset ?? roundUp(end, alignmentOf(member.type));
    end = offset + sizeOf(member.type);
    return offset;
  });
  const layout = { offsets, size: roundUp(end, 16) };
  structLayouts.set(type, layout);
  return layout;
}
