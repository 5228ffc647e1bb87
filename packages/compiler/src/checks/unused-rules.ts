import { ALL_TIERS, type Rules } from '@mordant/analysis';
import type { Diagnostic } from '@mordant/ir';
import { SLOT_KINDS, type SlotKind, type SlotRules } from '@mordant/targets';

export interface ResourceName {
  readonly kind: SlotKind;
  readonly name: string;
}

/** A misspelt tier or pin would be a rule that checks nothing. It is only a warning, since a build may be of a few shaders. */
export function warnOfUnusedRules(
  { budgets, slots, bindings }: Rules,
  tiers: ReadonlySet<string>,
  resources: readonly ResourceName[],
): Diagnostic[] {
  const namesOf = (kinds: readonly SlotKind[]): Set<string> =>
    new Set(resources.filter(({ kind }) => kinds.includes(kind)).map(({ name }) => name));
  const pinnedAmong = (kind: SlotKind): string[] =>
    Object.values<SlotRules | undefined>(slots ?? {}).flatMap((rules) => Object.keys(rules?.pinned?.[kind] ?? {}));
  const unused = (names: readonly string[], known: ReadonlySet<string>, rule: string): Diagnostic[] =>
    [...new Set(names)]
      .filter((name) => !known.has(name))
      .map((name) => ({
        code: 'unused-rule',
        message: `The config has ${rule} \`${name}\`, which none of these shaders has.`,
        fix: `Check its spelling against: ${[...known].join(', ') || 'none'}.`,
      }));
  return [
    ...unused(Object.keys(budgets ?? {}), new Set([ALL_TIERS, ...tiers]), 'a budget for the tier'),
    ...SLOT_KINDS.flatMap((kind) => unused(pinnedAmong(kind), namesOf([kind]), `a pin among the ${kind} for`)),
    ...unused(Object.keys(bindings?.pinned ?? {}), namesOf(SLOT_KINDS), 'a pin for'),
  ];
}
