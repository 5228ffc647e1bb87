/** Finds, reads and adds to one lock file. */

import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseMaskLock } from '@mordant/compiler';
import { formatMaskLock, spellChannel, type MaskChannel, type MaskLock } from '@mordant/format';
import { displayPath } from '../display-path.js';
import { destinationOf, type Output } from '../files/write-files.js';
import { foldersFrom, foldersOfPackage } from '../find-upwards.js';
import { noteInput } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';

const fileIn = (folder: string): string => join(folder, 'mordant.lock.json');

/**
 * The nearest one that has the material, however far up, since a package may have been split off below it. Or else the nearest
 * within the module's package, or a new one at the package's root. It never depends on the folder that a build starts in.
 * Outside a package it lies beside the module.
 */
export function lockFileFor(folder: string, hasMaterial: (file: string) => boolean): string {
  const inPackage = foldersOfPackage(folder).map(fileIn);
  return lockFilesAbove(folder).find(hasMaterial) ?? inPackage.find(existsSync) ?? inPackage.at(-1)!;
}

export const lockFilesAbove = (folder: string): string[] => foldersFrom(folder).map(fileIn).filter(existsSync);

export function readLock(file: string): MaskLock {
  const found = statSync(noteInput(file), { throwIfNoEntry: false });
  if (found ? !found.isFile() : !existsSync(dirname(file)))
    throw new UsageError(
      `${displayPath(file)} cannot be a lock file: ${found ? 'it is a folder' : 'its folder is not there'}.`,
    );
  return found ? parseMaskLock(new TextDecoder().decode(readFileSync(file)), displayPath(file)) : new Map();
}

/** Other builds may have added to the file since it was read, so it is read again while they are kept out. */
export const lockOutput = (path: string, additions: () => MaskLock): Output => ({
  folders: [dirname(destinationOf(path))],
  plan(transaction) {
    const lock = new Map(readLock(path));
    for (const [material, added] of additions()) lock.set(material, merged(lock.get(material) ?? [], added, path));
    transaction.write(destinationOf(path), formatMaskLock(lock));
    // The build's own change is no reason to build again.
    transaction.afterwards(() => noteInput(path));
  },
});

function merged(present: readonly MaskChannel[], added: readonly MaskChannel[], file: string): MaskChannel[] {
  const isNew = (mask: MaskChannel): boolean => {
    const rival = present.find((other) => other.name === mask.name || spellChannel(other) === spellChannel(mask));
    if (!rival) return true;
    if (rival.name === mask.name && spellChannel(rival) === spellChannel(mask)) return false;
    throw new UsageError(`${displayPath(file)} changed during the build. Build again.`);
  };
  return [...present, ...added.filter(isNew)];
}
