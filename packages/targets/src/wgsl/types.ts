/** How WGSL spells and declares types. */

import { packedLayout, roundUp, sizeOf, type Scalar, type StructType, type Type } from '@mordant/ir';
import type { LayoutRules } from '../rewrites/block-layout.js';
import { indent, MemberNames } from '../text/dialect.js';
import { Names } from '../text/names.js';
import { isWgslKeyword } from './reserved.js';

/** With `@size` a member can take all the room up to the next one, so only a gap at the start needs padding. */
export const WGSL_LAYOUT: LayoutRules = {
  followsStd140: false,
  marksOffsets: true,
  footprint: (_, room) => ({ alignment: 4, size: room }),
};

const VECTOR_SUFFIXES = { f32: 'f', i32: 'i', u32: 'u', bool: '<bool>' };

export const vectorName = (scalar: Scalar, size: number): string =>
  size === 1 ? scalar : `vec${size}${VECTOR_SUFFIXES[scalar]}`;

export class WgslTypes {
  readonly members = new MemberNames(new Names(isWgslKeyword));

  constructor(private readonly names: Names) {}

  /** `void` has no name. */
  name(type: Type): string {
    switch (type.kind) {
      case 'void':
        return '';
      case 'vector':
        return vectorName(type.scalar, type.size);
      case 'matrix':
        return `mat${type.columns}x${type.rows}f`;
      case 'array':
        return `array<${this.name(type.element)}${type.length > 0 ? `, ${type.length}` : ''}>`;
      case 'struct':
        return this.names.of(type, type.name);
    }
  }

  /** Of an integer or an array of them. */
  atomicName(type: Type): string {
    return this.name(type).replace(/[iu]32/, 'atomic<$&>');
  }

  /** A struct that `isNested` in a block must fill whole rows of 16 bytes. */
  structDeclaration(type: StructType, isNested: boolean): string[] {
    const members = type.members.map((member, index) => {
      const size = statedSize(type, index, isNested);
      return `${size ? `@size(${size}) ` : ''}${this.members.of(type, index)}: ${this.name(member.type)}`;
    });
    return declareStruct(this.name(type), members);
  }
}

export const declareStruct = (name: string, members: readonly string[]): string[] =>
  members.length === 0 ? [] : [`struct ${name} {`, ...indent(members.map((member) => `${member},`)), '}'];

/** The bytes that a member must take, where WGSL's own rules would put what follows it too early. */
function statedSize(struct: StructType, index: number, isNested: boolean): number | undefined {
  const { offset, type } = struct.members[index]!;
  const next = struct.members[index + 1];
  if (offset === undefined || (!next && !isNested)) return undefined;
  const end = next?.offset ?? sizeOf(struct);
  const { alignment } = packedLayout(next?.type ?? struct);
  return roundUp(offset + sizeOf(type), alignment) === end ? undefined : end - offset;
}
