/** How MSL spells and declares types. */

import { offsetOfPart, partTypes, vectorType, type StructType, type Type } from '@mordant/ir';
import type { LayoutRules } from '../rewrites/block-layout.js';
import { indent, MemberNames } from '../text/dialect.js';
import type { Names } from '../text/names.js';

export const SCALAR_NAMES = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };

const hasThreeComponents = (type: Type): boolean => type.kind === 'vector' && type === vectorType(type.scalar, 3);

/** A three-component vector takes 16 bytes unless it is packed, and then it is aligned like a scalar. */
export const MSL_LAYOUT: LayoutRules = {
  followsStd140: false,
  marksOffsets: true,
  footprint(type, room) {
    if (!hasThreeComponents(type)) return undefined;
    return room < 16 ? { alignment: 4, size: 12 } : { alignment: 16, size: 16 };
  },
};

const isInBlock = (type: StructType): boolean => type.members[0]?.offset !== undefined;

export function isPacked(type: StructType, index: number): boolean {
  const isFollowed = isInBlock(type) && index + 1 < type.members.length;
  return (
    isFollowed &&
    hasThreeComponents(type.members[index]!.type) &&
    offsetOfPart(type, index + 1) - offsetOfPart(type, index) < 16
  );
}

export class MslTypes {
  readonly members: MemberNames;
  private readonly arrayTemplate: string;
  private usesArrayValues = false;

  constructor(private readonly names: Names) {
    this.members = new MemberNames(names, (type) => partTypes(type).flatMap((part) => this.namesIn(part)));
    this.arrayTemplate = names.claim('Array');
  }

  name(type: Type, isHalf = false): string {
    switch (type.kind) {
      case 'void':
        return 'void';
      case 'vector':
        return (
          (isHalf && type.scalar === 'f32' ? 'half' : SCALAR_NAMES[type.scalar]) + (type.size === 1 ? '' : type.size)
        );
      case 'matrix':
        return `float${type.columns}x${type.rows}`;
      case 'array':
        this.usesArrayValues = true;
        return `${this.arrayTemplate}<${this.name(type.element)}, ${type.length}>`;
      case 'struct':
        return this.names.of(type, type.name);
    }
  }

  /** Of an integer or an array of them. */
  atomicName(type: Type): string {
    return this.name(type).replace(/\bu?int\b/, 'atomic_$&');
  }

  /** A C array cannot be copied, passed or returned, but a struct around one can. Call this after all else is spelt. */
  arrayDeclaration(): string[] {
    return this.usesArrayValues
      ? ['template <typename T, int N>', `struct ${this.arrayTemplate} {`, '  T items[N];', '};']
      : [];
  }

  structDeclaration(type: StructType): string[] {
    const members = type.members.map((member, index) => {
      const name = this.members.of(type, index);
      if (isInBlock(type) && member.type.kind === 'array')
        return `${this.name(member.type.element)} ${name}[${member.type.length}];`;
      return `${isPacked(type, index) ? 'packed_' : ''}${this.name(member.type)} ${name};`;
    });
    return [`struct ${this.name(type)} {`, ...indent(members), '};'];
  }

  /** The generated names that appear in a type's spelling. */
  private namesIn(type: Type): string[] {
    if (type.kind === 'array') return [this.arrayTemplate, ...this.namesIn(type.element)];
    return type.kind === 'struct' ? [this.name(type)] : [];
  }
}
