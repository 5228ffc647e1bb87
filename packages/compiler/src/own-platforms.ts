/** A shader may name the platforms that it is for, and is then built for no other. */

import { nearestOf, type Diagnostic, type Shader } from '@mordant/ir';
import { PROFILE_NAMES, targetOfProfile, type Platform } from '@mordant/targets';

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

/** A bundle that lacked a reader's bake would take it for an ordinary texture, and draw its neutral colour. */
export function checkPlatformsOfBakes(
  reader: Shader,
  bakes: readonly Shader[],
  built: readonly Platform[],
): Diagnostic[] {
  return bakes.flatMap(({ name, platforms, site }): Diagnostic[] => {
    const missing = built.filter(({ target }) => platforms?.every((own) => targetOfProfile(own) !== target));
    if (missing.length === 0) return [];
    return [
      {
        code: 'bad-option',
        message: `\`${reader.name}\` is built for ${missing.map(({ target }) => target).join(', ')}, but its bake \`${name}\` is not.`,
        position: site.position(),
        notes: [{ message: `\`${reader.name}\` is declared here.`, position: reader.site.position() }],
        fix: "Add to the bake's `platforms`, or give its reader the same ones.",
      },
    ];
  });
}

export const warnOfNoPlatform = ({ name, platforms, site }: Shader): Diagnostic => ({
  code: 'unused-rule',
  message: `\`${name}\` is in no bundle, since it is only for ${platforms!.join(', ')}.`,
  position: site.position(),
  fix: 'Build for one of those targets too, or add to its `platforms`.',
});
