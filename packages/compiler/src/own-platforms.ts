/** A shader may name the platforms that it is for, and is then built for no other. */

import { nearestOf, type Diagnostic, type Shader } from '@mordant/ir';
import { PROFILE_NAMES, targetOfProfile } from '@mordant/targets';

export function checkOwnPlatforms({ platforms = [], site }: Shader): Diagnostic[] {
  return platforms.flatMap((name, index): Diagnostic[] => {
    const target = targetOfProfile(name);
    const fault = (message: string, fix: string): Diagnostic[] => [
      { code: 'bad-option', message, position: site.position(), fix },
    ];
    if (!target) {
      const nearest = nearestOf(name, PROFILE_NAMES);
      const choices = `The profiles are: ${PROFILE_NAMES.join(', ')}.`;
      return fault(
        `\`platforms\` has \`${name}\`, which is no profile.`,
        nearest ? `Did you mean \`${nearest}\`? ${choices}` : choices,
      );
    }
    const rival = platforms.slice(0, index).find((other) => targetOfProfile(other) === target);
    if (rival === undefined) return [];
    return fault(
      `\`platforms\` has both \`${rival}\` and \`${name}\` for the target ${target}.`,
      'Keep only the older one.',
    );
  });
}

export const warnOfNoPlatform = ({ name, platforms, site }: Shader): Diagnostic => ({
  code: 'unused-rule',
  message: `\`${name}\` is in no bundle, since it is only for ${platforms!.join(', ')}.`,
  position: site.position(),
  fix: 'Build for one of those targets too, or add to its `platforms`.',
});
