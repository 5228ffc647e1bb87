/** Godot counts each value that `fragment()` hands to `light()` as a whole varying, so floats share vectors. */

import { componentCount, scalarOf, vectorType, type StageVariable, type Type } from '@mordant/ir';

export interface Carrier {
  readonly type: Type;
  readonly values: readonly { readonly name: string; readonly swizzle: string }[];
}

export function carriersOf(carried: readonly StageVariable[]): Carrier[] {
  const groups: StageVariable[][] = [];
  for (const variable of carried.toSorted((a, b) => sizeOf([b]) - sizeOf([a]))) {
    const fits = (group: StageVariable[]): boolean =>
      scalarOf(group[0]!.type) === scalarOf(variable.type) && sizeOf([...group, variable]) <= 4;
    const group = groups.find(fits);
    if (group) group.push(variable);
    else groups.push([variable]);
  }
  return groups.map((group) => ({
    type: vectorType(scalarOf(group[0]!.type), sizeOf(group)),
    values: group.map(({ name }, index) => ({
      name,
      swizzle:
        group.length === 1 ? '' : `.${'xyzw'.slice(sizeOf(group.slice(0, index)), sizeOf(group.slice(0, index + 1)))}`,
    })),
  }));
}

const sizeOf = (variables: readonly StageVariable[]): number =>
  variables.reduce((sum, { type }) => sum + componentCount(type), 0);
