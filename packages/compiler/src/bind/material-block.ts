/** Chooses the layout of a variant's material block. */

import {
  alignmentOf,
  sizeOf,
  structType,
  walkModule,
  type Member,
  type Module,
  type ParameterBlock,
} from '@mordant/ir';

export interface MaterialBlock extends ParameterBlock {
  /** For each declared member that is kept, its index in this block. */
  readonly positions: ReadonlyMap<number, number>;
}

/** Keeps the parameters that some stage of some pass reads. */
export function layOutMaterialBlock(declared: ParameterBlock, modules: readonly Module[]): MaterialBlock {
  const read = new Set<number>();
  for (const module of modules) {
    walkModule(module, (instruction) => {
      const member =
        instruction.op === 'load' && instruction.variable === declared.variable ? instruction.operands[0] : undefined;
      if (member?.op === 'constant') read.add(member.components[0]!);
    });
  }
  const { name, members } = declared.variable.type;
  const order = tightOrder(
    [...read].toSorted((a, b) => a - b),
    members,
  );
  return {
    variable: {
      ...declared.variable,
      type: structType(
        name,
        order.map((index) => members[index]!),
      ),
    },
    cells: order.map((index) => declared.cells[index]!),
    positions: new Map(order.map((index, position) => [index, position])),
  };
}

/** Widest first, with a scalar in the four bytes that each three-component vector leaves. */
function tightOrder(indices: readonly number[], members: readonly Member[]): number[] {
  const typeOf = (index: number): Member['type'] => members[index]!.type;
  const scalars = indices.filter((index) => sizeOf(typeOf(index)) === 4);
  const others = indices
    .filter((index) => sizeOf(typeOf(index)) > 4)
    .toSorted((a, b) => alignmentOf(typeOf(b)) - alignmentOf(typeOf(a)));
  const paired = others.flatMap((index) => (sizeOf(typeOf(index)) === 12 ? [index, ...scalars.splice(0, 1)] : [index]));
  return [...paired, ...scalars];
}
