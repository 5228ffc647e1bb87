/**
 * How HLSL spells and declares types.
 *
 * HLSL indexes a matrix by row and the IR by column. So our columns are its rows: a `mat4x3` is a `float4x3`, which a
 * block holds `row_major`, and each product has its operands swapped. Every index and constructor then stays as it is.
 */

import { offsetOfPart, partTypes, sizeOf, walkModule, type Module, type StructType, type Type } from '@mordant/ir';
import { indent, MemberNames } from '../text/dialect.js';
import type { Names } from '../text/names.js';

const SCALAR_NAMES = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };

export const REGISTER_BYTES = 16;

export function numericName(type: Type, isHalf = false): string {
  if (type.kind === 'matrix') return `float${type.columns}x${type.rows}`;
  if (type.kind !== 'vector') return 'void';
  const scalar = isHalf && type.scalar === 'f32' ? 'min16float' : SCALAR_NAMES[type.scalar];
  return type.size === 1 ? scalar : scalar + type.size;
}

const innermost = (type: Type): Type => (type.kind === 'array' ? innermost(type.element) : type);

const lengthsOf = (type: Type): string => (type.kind === 'array' ? `[${type.length}]${lengthsOf(type.element)}` : '');

/** As in std140, except that HLSL lets the next member into what is left of the last element's or column's register. */
function packedSizeOf(type: Type): number {
  if (type.kind === 'matrix') return sizeOf(type) - REGISTER_BYTES + 4 * type.rows;
  if (type.kind !== 'array') return sizeOf(type);
  return sizeOf(type) - sizeOf(type) / type.length + packedSizeOf(type.element);
}

export class HlslTypes {
  /** The declarations of the types that have been spelt so far, each after those that it needs. */
  readonly declarations: string[][] = [];
  readonly members: MemberNames;
  private readonly valueTypes = new Map<Type, string>();
  private readonly blockStructs = new Map<Type, string>();

  constructor(private readonly names: Names) {
    this.members = new MemberNames(names, (type) =>
      partTypes(type).flatMap((part) => (innermost(part).kind === 'struct' ? [innermost(part).name] : [])),
    );
  }

  /** Declares the types of a module's values, so that they have their names before any local does. */
  declareValuesOf(module: Module): void {
    for (const { signature } of module.functions) this.name(signature.result);
    const parameters = module.functions.flatMap(({ signature }) => signature.parameters);
    for (const { type } of parameters) this.name(innermost(type));
    walkModule(module, (instruction) => {
      for (const { type } of [instruction, ...instruction.operands]) this.name(innermost(type));
    });
  }

  name(type: Type, isHalf = false): string {
    if (type.kind !== 'array' && type.kind !== 'struct') return numericName(type, isHalf);
    if (!this.valueTypes.has(type)) {
      // An array needs a name only as a function's result.
      const name = this.names.claim(type.kind === 'array' ? 'Array' : type.name);
      this.valueTypes.set(type, name);
      this.declarations.push(
        type.kind === 'array' ? [`typedef ${this.declare(type, name)};`] : this.valueStruct(type, name),
      );
    }
    return this.valueTypes.get(type)!;
  }

  declare(type: Type, name: string, isHalf = false): string {
    return `${this.name(innermost(type), isHalf)} ${name}${lengthsOf(type)}`;
  }

  declareInBlock(type: Type, name: string): string {
    const element = innermost(type);
    if (element.kind === 'struct') return `${this.blockStruct(element)} ${name}${lengthsOf(type)}`;
    return this.declareStored(type, name);
  }

  /** For what may lie in memory. In workgroup memory, a store to a row of a `column_major` matrix can crash FXC. */
  declareStored(type: Type, name: string): string {
    return `${innermost(type).kind === 'matrix' ? 'row_major ' : ''}${this.declare(type, name)}`;
  }

  private valueStruct(type: StructType, name: string): string[] {
    const members = type.members.map(
      (member, index) => `${this.declareStored(member.type, this.members.of(type, index))};`,
    );
    return [`struct ${name} {`, ...indent(members), '};'];
  }

  /** `packoffset` is only for a block's own members, so a struct inside one reaches its offsets by padding. */
  private blockStruct(type: StructType): string {
    if (!this.blockStructs.has(type)) {
      const name = this.names.claim(type.name);
      this.blockStructs.set(type, name);
      this.declarations.push([`struct ${name} {`, ...indent(this.paddedMembers(type)), '};']);
    }
    return this.blockStructs.get(type)!;
  }

  private paddedMembers(type: StructType): string[] {
    const memberNames = type.members.map((_, index) => this.members.of(type, index));
    const paddingNames = this.names.separate(memberNames);
    const lines: string[] = [];
    let end = 0;
    const padTo = (offset: number): void => {
      while (end < offset) {
        const bytes = Math.min(offset - end, REGISTER_BYTES - (end % REGISTER_BYTES));
        lines.push(`float${bytes === 4 ? '' : bytes / 4} ${paddingNames.claim('padding')};`);
        end += bytes;
      }
    };
    type.members.forEach((member, index) => {
      padTo(offsetOfPart(type, index));
      lines.push(`${this.declareInBlock(member.type, memberNames[index]!)};`);
      end += packedSizeOf(member.type);
    });
    padTo(sizeOf(type));
    return lines;
  }
}
