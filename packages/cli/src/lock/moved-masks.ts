/** A lock file can be lost, and a material renamed. The bundle that a build replaces still says where the paint is. */

import { join } from 'node:path';
import { spellChannel } from '@mordant/compiler';
import { ShaderError, type Diagnostic, type Shader } from '@mordant/ir';
import type { MaskChannel, ShaderManifest } from '@mordant/runtime';
import { displayPath } from '../output/text.js';
import { shadersOfBundle } from '../files/previous-bundle.js';
import type { LockedShaders } from './locked-shaders.js';

type Painted = Pick<ShaderManifest, 'name' | 'masks'>;

export function refuseMovedMasks(
  { shaders, unrecorded }: LockedShaders,
  out: string,
  targets: readonly string[],
): void {
  const masked = shaders.filter(({ masks }) => masks.length > 0);
  if (masked.length === 0) return;
  // The bundles of one build have the same masks, and a manifest can be megabytes long, so one is read.
  const before =
    targets.reduce<readonly Painted[] | undefined>(
      (read, target) => read ?? shadersOfBundle(join(out, target)),
      undefined,
    ) ?? [];
  const byName = new Map(before.map((old) => [old.name, old]));
  const names = new Set(shaders.map(({ name }) => name));
  const gone = before.filter(({ name }) => !names.has(name));
  const faults = masked.flatMap((shader) => {
    const old = byName.get(shader.name) ?? (unrecorded.has(shader.name) ? likeliestOrigin(shader, gone) : undefined);
    return old ? describeMoves(shader, old, out) : [];
  });
  if (faults.length > 0) throw new ShaderError(...faults);
}

/** The material that has gone and shares the most masks with it, which is probably it under its old name. */
function likeliestOrigin({ masks }: Shader, gone: readonly Painted[]): Painted | undefined {
  const shared = (old: Painted): number =>
    old.masks.filter(({ name }) => masks.some((mask) => mask.name === name)).length;
  const agrees = (old: Painted): number => Number(movesBetween(old.masks, masks).length === 0);
  return gone.filter((old) => shared(old) > 0).toSorted((a, b) => shared(b) - shared(a) || agrees(b) - agrees(a))[0];
}

function movesBetween(before: readonly MaskChannel[], after: readonly MaskChannel[]): string[] {
  return after.flatMap((mask) => {
    const [old, place] = [before.find(({ name }) => name === mask.name), spellChannel(mask)];
    if (old)
      return spellChannel(old) === place ? [] : `\`${mask.name}\` would move from ${spellChannel(old)} to ${place}`;
    const holder = before.find((other) => spellChannel(other) === place);
    return holder ? `\`${mask.name}\` would take ${place}, where \`${holder.name}\` is painted` : [];
  });
}

function describeMoves(shader: Shader, old: Painted, out: string): Diagnostic[] {
  const moves = movesBetween(old.masks, shader.masks);
  if (moves.length === 0) return [];
  const renamed = old.name === shader.name ? '' : `, if it is \`${old.name}\` renamed`;
  const entry = JSON.stringify(Object.fromEntries(old.masks.map((mask) => [mask.name, spellChannel(mask)])));
  return [
    {
      code: 'masks-moved',
      message: `\`${shader.name}\` would spoil what is painted for the bundle in ${displayPath(out)}${renamed}: ${moves.join('; ')}.`,
      position: shader.site.position(),
      fix: `Restore the lock file, or put \`${JSON.stringify(shader.name)}: ${entry}\` under its \`masks\`. If nothing is painted, or you will pack it again, delete that bundle.`,
    },
  ];
}
