import type { Rules } from '@mordant/analysis';
import { PROFILE_NAMES, targetOfProfile } from '@mordant/targets';
import { UsageError } from '../usage-error.js';

export function profilesNamed(names: readonly string[]): Rules['profiles'] {
  const entries = names.map((name) => {
    const target = targetOfProfile(name);
    if (target) return [target, name];
    throw new UsageError(`There is no profile ${name}. The choices are: ${PROFILE_NAMES.join(', ')}.`);
  });
  return Object.fromEntries(entries);
}
