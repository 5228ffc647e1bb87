import type { DeclaredShader } from '@mordant/ir';
import { checkList } from './declarations.js';
import { fail } from './errors.js';

/** The option that every kind of shader has. */
export interface PlatformOption {
  /**
   * The oldest profile of each target that it is for, such as `['metal-a11', 'webgpu']`. It is left out of the other
   * targets' bundles. Default: the build's targets and profiles.
   */
  readonly platforms?: readonly string[] | undefined;
}

/** Only the compiler knows the profiles, so it checks their names. */
export function declarePlatforms({ platforms }: PlatformOption): Pick<DeclaredShader, 'platforms'> {
  if (platforms === undefined) return {};
  if (checkList('`platforms`', platforms).length === 0)
    fail('bad-option', '`platforms` is empty.', 'Name a profile such as `webgpu`, or leave `platforms` out.');
  return { platforms: Array.from(platforms, String) };
}
