/** A lock file can be lost, and a material renamed. Whatever was written for the old map still says where the paint is. */

import { join } from 'node:path';
import { spellChannel, type MaskChannel, type MaskLock } from '@mordant/format';
import { ShaderError, type Diagnostic, type MaterialShader } from '@mordant/ir';
import { TARGETS } from '@mordant/targets';
import { displayPath } from '../display-path.js';
import { previousBundle, type Painted } from '../files/previous-bundle.js';

/** A material that has masks, and what its lock file lacks. */
export interface Placement {
  readonly shader: MaterialShader;
  readonly lockFile: string;
  /** Whether that file has it at all. */
  readonly isRecorded: boolean;
  readonly added: MaskChannel[];
  /** Whether no module declares another material any more. */
  hasGone(this: void, other: Painted): boolean;
}

interface Placed {
  readonly placements: readonly Placement[];
}

/** Compares with the bundles in `out`. Even a lock file does not overrule those that a build is about to replace. */
export function refuseMovesIn(placed: Placed, out: string, replaced: readonly string[] = []): void {
  const isGrowing = placed.placements.some(({ added }) => added.length > 0);
  for (const target of TARGETS) {
    const judgesAll = replaced.includes(target);
    if (judgesAll || isGrowing)
      refuseMoves(
        placed,
        previousBundle(join(out, target)).shaders,
        `the bundles in ${displayPath(out) || '.'}`,
        judgesAll,
      );
  }
}

/**
 * `record` names what `before` was read from. Only masks that the lock file lacks are judged, so that an edit of
 * that file takes effect, unless `judgesAll`.
 */
export function refuseMoves(
  { placements }: Placed,
  before: readonly Painted[],
  record: string,
  judgesAll = false,
): void {
  const byName = new Map(before.map((old) => [old.name, old]));
  const faults = placements.flatMap((placement): Diagnostic[] => {
    const { shader, added, isRecorded, lockFile } = placement;
    const old = byName.get(shader.name) ?? (isRecorded ? undefined : likeliestOrigin(placement, before));
    const moves = old ? compare(placement, old, judgesAll ? shader.masks : added) : [];
    if (!old || moves.length === 0) return [];
    const renamed = old.name === shader.name ? '' : `, if it is \`${old.name}\` renamed`;
    const entry = JSON.stringify(Object.fromEntries(old.masks.map((mask) => [mask.name, spellChannel(mask)])));
    return [
      {
        code: 'masks-moved',
        message: `\`${shader.name}\` would spoil what is painted for ${record}${renamed}: ${moves.join('; ')}.`,
        position: shader.site.position(),
        fix: `Restore ${displayPath(lockFile)}, or put \`${JSON.stringify(shader.name)}: ${entry}\` under its \`masks\`. If nothing is painted, or you will pack it again, delete ${record}.`,
      },
    ];
  });
  if (faults.length > 0) throw new ShaderError(...faults);
}

/** A renamed material leaves its entry behind in one of the lock files, which are given by their paths. */
export function checkRename(placement: Placement, locks: ReadonlyMap<string, MaskLock>): Diagnostic[] {
  const { shader } = placement;
  const entries = [...locks].flatMap(([file, lock]) => [...lock].map(([name, masks]) => ({ name, masks, file })));
  const old = likeliestOrigin(placement, entries);
  const moves = old ? compare(placement, old, shader.masks) : [];
  if (!old || moves.length === 0) return [];
  return [
    {
      code: 'masks-moved',
      message: `\`${shader.name}\` would spoil what is painted for it, if it is \`${old.name}\` renamed: ${moves.join('; ')}.`,
      position: shader.site.position(),
      fix: `Rename the entry \`${old.name}\` in ${displayPath(old.file)} to \`${shader.name}\`. If this is another material, add \`${JSON.stringify(shader.name)}: {}\` under \`masks\` there. If \`${old.name}\` has gone for good, also delete its entry, or each new material will be compared with it.`,
    },
  ];
}

/** The removed material that shares the most masks with this one, and is probably this one under its old name. */
function likeliestOrigin<Old extends Painted>({ shader, hasGone }: Placement, before: readonly Old[]): Old | undefined {
  const names = new Set(shader.masks.map(({ name }) => name));
  const shared = (old: Painted): number => old.masks.filter(({ name }) => names.has(name)).length;
  const agrees = (old: Painted): number => Number(movesBetween(old.masks, shader.masks).length === 0);
  const gone = before.filter((old) => shared(old) > 0 && hasGone(old));
  return gone.toSorted((a, b) => shared(b) - shared(a) || agrees(b) - agrees(a))[0];
}

/** Returns the moves. If there are none, a new entry also reserves the other masks of `old`, since their paint is still there. */
function compare({ added, isRecorded }: Placement, old: Painted, judged: readonly MaskChannel[]): string[] {
  const moves = movesBetween(old.masks, judged);
  const isFree = (mask: MaskChannel): boolean =>
    !added.some((other) => other.name === mask.name || spellChannel(other) === spellChannel(mask));
  if (moves.length === 0 && !isRecorded) added.push(...old.masks.filter(isFree));
  return moves;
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
