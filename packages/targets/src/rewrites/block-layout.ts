/** Redeclares uniform blocks so that a target's own layout rules put every member at its std140 offset. */

import {
  alignmentOf,
  arrayType,
  F32,
  indexConstant,
  indicesBelow,
  interfaceOf,
  matrixType,
  offsetOfPart,
  rewriteModule,
  roundUp,
  sizeOf,
  structType,
  typeAtPath,
  vectorType,
  type Builder,
  type Member,
  type Module,
  type StructType,
  type Type,
  type UniformBlock,
  type Value,
} from '@mordant/ir';

export interface LayoutRules {
  /** The target lays out arrays, matrices and structs as std140 does, so only gaps that an author stated need filling. */
  readonly followsStd140: boolean;
  /** Where the target differs on one member. `room` is the number of bytes from it to the next member. */
  footprint?(type: Type, room: number): { readonly alignment: number; readonly size: number } | undefined;
  /** Gives every member an explicit offset, which keeps a block's structs apart from those of values. */
  readonly marksOffsets?: boolean;
}

export function matchBlockLayouts(module: Module, rules: LayoutRules): Module {
  const layout = new BlockLayout(rules);
  if (interfaceOf(module).blocks.every((block) => layout.block(block) === block)) return module;
  return rewriteModule(module, (instruction, rewriter) => {
    if (instruction.op !== 'load' || instruction.variable.space !== 'uniform') return rewriter.keep(instruction);
    const block = layout.block(instruction.variable);
    if (block === instruction.variable) return rewriter.keep(instruction);
    return narrow(
      rewriter,
      rewriter.load(block, layout.path(instruction.variable.type, instruction.operands)),
      instruction.type,
    );
  });
}

function narrow(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (type.kind === 'vector') return builder.swizzle(value, indicesBelow(type.size));
  return builder.construct(
    type,
    builder.parts(value).map((column) => builder.swizzle(column, [0, 1])),
  );
}

/** Whole rows of 16 bytes as one array, and floats for the rest. */
function paddingBetween(start: number, end: number): Type[] {
  if (start >= end) return [];
  const rows = start % 16 === 0 ? (end - start) >> 4 : 0;
  const first = rows > 0 ? arrayType(vectorType('f32', 4), rows) : F32;
  return [first, ...paddingBetween(start + sizeOf(first), end)];
}

class BlockLayout {
  private readonly blocks = new Map<UniformBlock, UniformBlock>();
  /** For each original struct, where its members stand among the padding. */
  private readonly positions = new Map<Type, number[]>();

  constructor(private readonly rules: LayoutRules) {}

  block(original: UniformBlock): UniformBlock {
    if (!this.blocks.has(original)) {
      const type = this.struct(original.type, false);
      this.blocks.set(original, type === original.type ? original : { ...original, type });
    }
    return this.blocks.get(original)!;
  }

  path(root: Type, path: readonly Value[]): Value[] {
    return path.map((index, depth) => {
      const positions = this.positions.get(typeAtPath(root, path.slice(0, depth)));
      return positions && index.op === 'constant' ? indexConstant(positions[index.components[0]!]!) : index;
    });
  }

  private type(type: Type, isElement: boolean): Type {
    if (type.kind === 'struct') return this.struct(type, true);
    if (type.kind === 'array') return arrayType(this.type(type.element, true), type.length);
    if (this.rules.followsStd140) return type;
    // std140 gives every element and column 16 bytes. A four-component vector takes as many on any target.
    if (type.kind === 'matrix') return type.rows === 2 ? matrixType(type.columns, 4) : type;
    return type.kind === 'vector' && isElement && type.size < 3 ? vectorType(type.scalar, 4) : type;
  }

  private struct(original: StructType, isNested: boolean): StructType {
    const members: Member[] = [];
    const positions: number[] = [];
    let end = 0;
    const add = (name: string, type: Type, size = sizeOf(type)): void => {
      members.push(this.rules.marksOffsets ? { name, type, offset: end } : { name, type });
      end += size;
    };
    const padTo = (offset: number): void => paddingBetween(end, offset).forEach((type) => add('padding', type));
    original.members.forEach((member, index) => {
      const type = this.type(member.type, false);
      const offset = offsetOfPart(original, index);
      const next = index + 1 < original.members.length ? offsetOfPart(original, index + 1) : sizeOf(original);
      const { alignment, size } = this.rules.footprint?.(type, next - offset) ?? {
        alignment: this.alignment(type),
        size: sizeOf(type),
      };
      if (roundUp(end, alignment) !== offset) padTo(offset);
      end = offset;
      positions.push(members.length);
      add(member.name, type, size);
    });
    if (isNested && !this.rules.followsStd140) padTo(sizeOf(original));
    this.positions.set(original, positions);
    return structType(original.name, members);
  }

  /** Outside std140 a struct is aligned like its widest member. Assuming less only adds padding that says so. */
  private alignment(type: Type): number {
    if (this.rules.followsStd140) return alignmentOf(type);
    if (type.kind === 'array') return this.alignment(type.element);
    return type.kind === 'struct' ? 4 : alignmentOf(type);
  }
}
