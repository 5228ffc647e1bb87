import type { StorageBufferBinding, ValueLayout } from '@mordant/format';
import { componentCount, packedLayout, roundUp, UNSIZED, type StorageBuffer, type Type } from '@mordant/ir';

function packedStrideOf(element: Type): number {
  const { size, alignment } = packedLayout(element);
  return roundUp(size, alignment);
}

/** As std430 lays a type out. */
function describePacked(type: Type): ValueLayout {
  if (type.kind === 'array') {
    const element = describePacked(type.element);
    return {
      ...(type.element.kind === 'array' ? { element } : element),
      type: type.name,
      stride: packedStrideOf(type.element),
    };
  }
  if (type.kind === 'matrix' && type.rows === 2) return { type: type.name, matrixStride: 8 };
  if (type.kind !== 'struct') return { type: type.name };
  const { offsets } = packedLayout(type);
  const members = type.members.map(({ name, type: own }, index) => ({
    name,
    offset: offsets[index]!,
    ...describePacked(own),
  }));
  return { type: type.name, members };
}

export function describeBuffer({
  type,
  element = type.element,
  isWritable,
}: StorageBuffer): Pick<StorageBufferBinding, 'access' | 'byteLength' | 'stride' | 'element'> {
  return {
    access: isWritable ? 'read-write' : 'read',
    byteLength: type.length === UNSIZED ? null : 4 * componentCount(type),
    stride: packedStrideOf(element),
    element: describePacked(element),
  };
}
