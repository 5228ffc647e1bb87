/** Chooses the layout of a variant's material block. */

import {
  bodiesOf,
  instructionsOf,
  structType,
  tightOrder,
  withDistinctNames,
  type MaterialBlock,
  type Module,
  type ParameterBlock,
  type Variable,
} from '@mordant/ir';

/** Keeps the declared parameters, and after them the hoisted values, that some stage of some pass reads. */
export function layOutMaterialBlock(parts: readonly ParameterBlock[], modules: readonly Module[]): MaterialBlock {
  const positions = new Map<Variable, Map<number, number>>(parts.map(({ variable }) => [variable, new Map()]));
  for (const load of instructionsOf(...modules.flatMap(bodiesOf))) {
    const [member] = load.operands;
    if (load.op === 'load' && member?.op === 'constant') positions.get(load.variable)?.set(member.components[0]!, 0);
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
