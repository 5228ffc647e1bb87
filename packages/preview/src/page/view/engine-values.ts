/** Gives the studio's values to an engine's blocks, by the names that the default engine gives their members. */

import { studioValues, type Values } from '@mordant/evaluator';
import type { BlockBinding, VariantManifest } from '@mordant/format';
import type { AnyMaterial } from './stages.js';

export const hostBlocksOf = ({ passes }: VariantManifest): BlockBinding[] =>
  passes.flatMap(({ blocks }) => blocks.filter(({ owner }) => owner === 'host'));

const STUDIO_MEMBERS = new Set([...Object.keys(studioValues({ width: 1, height: 1 })), 'time', 'morphCount']);

/** Whether the studio has a value for any of a block's members. It has none for the weather, say. */
export const isStudios = ({ members }: BlockBinding): boolean => members.some(({ name }) => STUDIO_MEMBERS.has(name));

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
