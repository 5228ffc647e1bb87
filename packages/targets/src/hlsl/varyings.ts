/**
 * Direct3D 11 links stages by register, and a compiler hands out registers in the order of declaration, packing small
 * values together. So a varying meets its reader only if both stages declare the same things before it.
 */

import { interfaceOf, scalarOf, times, vectorType, type Module, type StageVariable } from '@mordant/ir';

export type Varying = Pick<StageVariable, 'name' | 'type' | 'flat' | 'linear' | 'centroid' | 'invariant'> & {
  readonly slot: number;
};

/**
 * What both stages declare after the position. A stage that is compiled apart from the other cannot know its
 * declarations. There each location up to the last takes a whole register, so that location N is in register N + 1.
 */
export function linkVaryings(vertex: Module, fragment: Module, isCompiledApart: boolean): Varying[] {
  const bySlot = new Map<number, Varying>();
  // The pixel stage comes last, as it decides how a varying is interpolated.
  for (const variable of [...interfaceOf(vertex).outputs, ...interfaceOf(fragment).inputs]) {
    const { slot } = variable;
    if (typeof slot !== 'number') continue;
    bySlot.set(slot, { ...variable, slot, invariant: bySlot.get(slot)?.invariant ?? variable.invariant ?? false });
  }
  if (!isCompiledApart) return [...bySlot.values()].toSorted((a, b) => a.slot - b.slot);
  return times(Math.max(-1, ...bySlot.keys()) + 1, (slot) => {
    const varying = bySlot.get(slot) ?? { name: 'unused', type: vectorType('f32', 4), slot };
    return { ...varying, type: vectorType(scalarOf(varying.type), 4) };
  });
}
