/** Chooses the layout of a variant's material block. */

import {
  alignmentOf,
  sizeOf,
  structType,
  walkModule,
  type MaterialBlock,
  type Member,
  type Module,
  type ParameterBlock,
  type Variable,
} from '@mordant/ir';

/** Keeps what some stage of some pass reads, of the declared parameters and of the hoisted values after them. */
export function layOutMaterialBlock(parts: readonly ParameterBlock[], modules: readonly Module[]): MaterialBlock {
  const positions = new Map<Variable, Map<number, number>>(parts.map(({ variable }) => [variable, new Map()]));
  for (const module of modules) {
    walkModule(module, (instruction) => {
      const [member] = instruction.operands;
      if (instruction.op === 'load' && member?.op === 'constant')
        positions.get(instruction.variable)?.set(member.components[0]!, 0);
    });
  }
  const kept = parts.flatMap(({ variable, slots }) =>
    variable.type.members.flatMap((member, index) =>
      positions.get(variable)!.has(index) ? [{ variable, index, member, slots: slots[index]! }] : [],
    ),
  );
  const members = withDistinctNames(kept.map(({ member }) => member));
  const ordered = tightOrder(members).map((position) => ({ ...kept[position]!, member: members[position]! }));
  ordered.forEach(({ variable, index }, position) => positions.get(variable)!.set(index, position));
  const { variable } = parts[0]!;
  return {
    variable: {
      ...variable,
      type: structType(
        variable.type.name,
        ordered.map(({ member }) => member),
      ),
    },
    slots: ordered.map(({ slots }) => slots),
    positions,
  };
}

export function withDistinctNames(members: readonly Member[]): Member[] {
  const nextSuffixes = new Map<string, number>();
  return members.map((member) => {
    let { name } = member;
    let suffix = nextSuffixes.get(name) ?? 2;
    while (nextSuffixes.has(name)) name = `${member.name}${suffix++}`;
    nextSuffixes.set(name, 2).set(member.name, suffix);
    return { ...member, name };
  });
}

/** Widest first, with a scalar in the four bytes that each three-component vector leaves. */
export function tightOrder(members: readonly Member[]): number[] {
  const indices = members.map((_, index) => index);
  const typeOf = (index: number): Member['type'] => members[index]!.type;
  const scalars = indices.filter((index) => sizeOf(typeOf(index)) === 4);
  const others = indices
    .filter((index) => sizeOf(typeOf(index)) > 4)
    .toSorted((a, b) => alignmentOf(typeOf(b)) - alignmentOf(typeOf(a)));
  const paired = others.flatMap((index) => (sizeOf(typeOf(index)) === 12 ? [index, ...scalars.splice(0, 1)] : [index]));
  return [...paired, ...scalars];
}
