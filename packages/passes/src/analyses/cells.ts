import type { Formula, Slot } from '@mordant/ir';

/** The parameters that some slots are computed from, in the order of first use, as paths such as `dye.regions[].color`. */
export function cellsBehind(slots: readonly Slot[]): string[] {
  const names = new Set<string>();
  const visited = new Set<Formula>();
  const pending = slots.map(({ formula }) => formula).toReversed();
  for (let formula = pending.pop(); formula; formula = pending.pop()) {
    if (formula.op === 'cell') names.add(formula.name);
    if (formula.op === 'cell' || formula.op === 'constant' || visited.has(formula)) continue;
    visited.add(formula);
    for (let index = formula.operands.length - 1; index >= 0; index--) pending.push(formula.operands[index]!);
  }
  return [...new Set([...names].map((name) => name.replace(/\[\d+\]/, '[]')))];
}
