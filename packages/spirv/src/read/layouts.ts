/** Where the parts of a uniform block lie, as its decorations say. */

import {
  alignmentOf,
  arrayType,
  partCount,
  partType,
  roundUp,
  sizeOf,
  strideOf,
  structType,
  type Member,
  type StructType,
  type Type,
} from '@mordant/ir';
import { Decoration } from '../grammar.js';
import type { Declarations } from './declarations.js';
import { refuse } from './stream.js';

export interface Layout {
  readonly type: Type;
  /** A struct's members, or the element, column or component of any other composite. */
  readonly parts: readonly Layout[];
  /** The offset within the enclosing struct. */
  readonly offset: number;
  /** The bytes from one part to the next. A scalar has its size here, and a struct nothing. */
  readonly stride: number;
  /** The size of its widest scalar. */
  readonly alignment: number;
}

/** `member` is the struct member that has this type or an array of it, since a matrix is decorated there. */
export function readLayout(
  declarations: Declarations,
  typeId: number,
  member: readonly number[] = [],
  offset = 0,
): Layout {
  const { annotations, types } = declarations;
  const type = types.inBuffer(typeId);
  const size = types.bitsOf(typeId) / 8;
  const required = (target: readonly number[], decoration: number): number =>
    annotations.decoration(target, decoration) ?? refuse(`${type.name} has no layout in its block`);
  const aligned = (parts: readonly Layout[], stride: number): Layout => {
    const alignment = Math.max(...parts.map((part) => part.alignment));
    const fits = stride % alignment === 0 && parts.every((part) => part.offset % part.alignment === 0);
    return fits ? { type, parts, offset, stride, alignment } : refuse(`${type.name} is not aligned in its block`);
  };
  switch (type.kind) {
    case 'struct': {
      const parts = types.parts
        .get(typeId)
        .map((part, index) =>
          readLayout(declarations, part, [typeId, index], required([typeId, index], Decoration.Offset)),
        );
      return aligned(parts, 0);
    }
    case 'array': {
      const element = readLayout(declarations, types.parts.get(typeId)[0]!, member);
      return aligned([element], required([typeId], Decoration.ArrayStride));
    }
    case 'matrix': {
      const apart = required(member, Decoration.MatrixStride);
      const [across, down] = annotations.has(member, Decoration.RowMajor) ? [size, apart] : [apart, size];
      if (down % size !== 0) refuse(`${type.name} is not aligned in its block`);
      return aligned([vectorLayout(partType(type, 0), 0, down, size)], across);
    }
    default:
      return vectorLayout(type, offset, size, size);
  }
}

function vectorLayout(type: Type, offset: number, stride: number, size: number): Layout {
  if (type.kind !== 'vector' || type.scalar === 'bool') refuse(`a block holds ${type.name}`);
  const parts = type.size > 1 ? [vectorLayout(partType(type, 0), 0, size, size)] : [];
  return { type, parts, offset, stride, alignment: size };
}

/** The size of a layout, from its first byte to its last. */
export function extentOf({ type, parts, stride }: Layout): number {
  if (type.kind === 'struct') return Math.max(...parts.map((member) => member.offset + extentOf(member)));
  return parts[0] ? (partCount(type) - 1) * stride + extentOf(parts[0]) : stride;
}

/** The IR type that has this layout, if there is one: that is, std140 apart from gaps in structs. */
export function laidOutType({ type, parts, stride, alignment }: Layout): Type | undefined {
  if (type.kind === 'vector') return stride === 4 && alignment === 4 ? type : undefined;
  const inner = parts.map(laidOutType);
  if (inner.includes(undefined)) return undefined;
  if (type.kind === 'struct') {
    const members = type.members.map(({ name }, index) => ({
      name,
      type: inner[index]!,
      offset: parts[index]!.offset,
    }));
    return structAt(type.name, members);
  }
  const whole = type.kind === 'array' ? arrayType(inner[0]!, type.length) : type;
  return inner[0]!.kind !== 'array' && stride === strideOf(whole) ? whole : undefined;
}

/** Keeps only the offsets that std140 would not give, so that a struct is one type in and out of a block. */
export function structAt(name: string, placed: readonly Required<Member>[]): StructType | undefined {
  const members: Member[] = [];
  let end = 0;
  for (const member of placed) {
    const { offset, type } = member;
    if (offset < end || offset % alignmentOf(type) !== 0) return undefined;
    members.push(offset === roundUp(end, alignmentOf(type)) ? { name: member.name, type } : member);
    end = offset + sizeOf(type);
  }
  return structType(name, members);
}
