import type { Rules } from '@mordant/analysis';
import { PROFILES, TARGETS } from '@mordant/targets';
import { UsageError } from '../usage-error.js';

/** A profile's name says which target it is for. */
export function profilesNamed(names: readonly string[]): Rules['profiles'] {
  const entries = names.map((name) => {
    const target = TARGETS.find((candidate) => Object.hasOwn(PROFILES[candidate], name));
    if (target) return [target, name];
    const choices = TARGETS.flatMap((candidate) => Object.keys(PROFILES[candidate]));
    throw new UsageError(`There is no profile ${name}. The choices are: ${choices.join(', ')}.`);
  });
  return Object.fromEntries(entries);
}
