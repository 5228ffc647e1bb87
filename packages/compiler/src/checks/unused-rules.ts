import type { Diagnostic } from '@mordant/ir';
import { ALL_TIERS } from '../budgets/budgets.js';
import type { Rules } from '../config.js';
import type { ShaderReport } from '../report.js';

/** A misspelt tier or pin would be a rule that checks nothing. It is only a warning, since a build may be of a few shaders. */
export function warnOfUnusedRules(
  { budgets, slots, bindings }: Rules,
  shaders: readonly ShaderReport[],
  resources: ReadonlySet<string>,
): Diagnostic[] {
  const tiers = new Set([ALL_TIERS, ...shaders.flatMap(({ variants }) => variants.map(({ tier }) => tier))]);
  const pinned = [
    ...Object.values(slots ?? {}).flatMap((rules) => Object.values(rules.pinned ?? {})),
    bindings?.pinned,
  ];
  const unused = (names: readonly string[], known: ReadonlySet<string>, rule: string): Diagnostic[] =>
    [...new Set(names)]
      .filter((name) => !known.has(name))
      .map((name) => ({
        code: 'unused-rule',
        message: `The config has ${rule} \`${name}\`, which none of these shaders has.`,
        fix: `Check its spelling against: ${[...known].join(', ')}.`,
      }));
  return [
    ...unused(Object.keys(budgets ?? {}), tiers, 'a budget for the tier'),
    ...unused(
      pinned.flatMap((pins) => Object.keys(pins ?? {})),
      resources,
      'a pin for',
    ),
  ];
}
