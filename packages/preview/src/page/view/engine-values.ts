/** The studio's values for an engine's blocks, which it knows by the names that the default engine gives their members. */

import type { BlockBinding, VariantManifest } from '@mordant/format';
import { SHADOW_REACH } from './orbit.js';
import { SHADOW_SIDE, type AnyMaterial } from './stages.js';

export type Values = Readonly<Record<string, unknown>>;

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const FIXED_VALUES: Values = {
  lightColor: [2.8, 2.7, 2.5],
  ambientColor: [0.22, 0.23, 0.27],
  shadowTexel: 1 / SHADOW_SIDE,
  shadowNormalOffset: (4 * SHADOW_REACH) / SHADOW_SIDE,
  model: IDENTITY,
  normalMatrix: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  joints: [IDENTITY],
  transforms: [IDENTITY],
};

export const hostBlocksOf = ({ passes }: VariantManifest): BlockBinding[] =>
  passes.flatMap(({ blocks }) => blocks.filter(({ owner }) => owner === 'host'));

/** `given` is by block, and has the last word. What neither has stays zero. */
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
