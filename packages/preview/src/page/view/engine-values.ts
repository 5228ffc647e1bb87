/** Gives the studio's values to an engine's blocks, by the names that the default engine gives their members. */

import type { Values } from '@mordant/evaluator';
import type { BlockBinding, VariantManifest } from '@mordant/format';
import type { AnyMaterial } from './stages.js';

export const hostBlocksOf = ({ passes }: VariantManifest): BlockBinding[] =>
  passes.flatMap(({ blocks }) => blocks.filter(({ owner }) => owner === 'host'));

/** `given` is keyed by block, and overrides the studio. A member that is in neither stays zero. */
export function fillBlocks(
  material: Pick<AnyMaterial, 'variant' | 'block'>,
  studio: Values,
  given: Readonly<Record<string, object>> = {},
): void {
  for (const { name, members } of hostBlocksOf(material.variant)) {
    const known = members.filter((member) => Object.hasOwn(studio, member.name));
    material
      .block(name)
      .set({ ...Object.fromEntries(known.map((member) => [member.name, studio[member.name]])), ...given[name] });
  }
}
