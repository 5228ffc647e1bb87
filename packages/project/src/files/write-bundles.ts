/**
 * Puts bundles on disk without losing anything: not the last good bundle, and not a file that someone else wrote. Each is
 * made whole in a new folder, which is then exchanged with the old one, so no way of stopping a build leaves a mix of the two.
 */

import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Compilation } from '@mordant/compiler';
import { MANIFEST_FILE, type Bundle } from '@mordant/export';
import { displayPath } from '../display-path.js';
import { exchange, linkOrCopy, recoverFolder } from './exchange.js';
import { previousBundle } from './previous-bundle.js';
import { putInPlace, removeStagings, type Transaction } from './transaction.js';
import { destinationOf, folded, holds, refuseOverwrite, type Output } from './write-files.js';

interface Update {
  readonly folder: string;
  readonly bundle: Bundle;
  /** The bundle's files that are not there yet. The rest keep their dates, so that a host's build skips them too. */
  readonly changed: Bundle['files'];
  /** What the previous build wrote there, and this one lacks. */
  readonly stale: readonly string[];
}

export function bundleOutputs(out: string, bundles: Compilation['bundles']): Output[] {
  const taken = new Set<string>();
  return Object.entries(bundles).map(([target, bundle]) => {
    // A target's folder may be a link to another disk.
    const folder = destinationOf(join(out, target));
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false)
      refuseOverwrite(folder, 'it is not a folder');
    if (taken.has(folder)) refuseOverwrite(folder, 'it holds the bundle of another target', 'Remove the link to it.');
    taken.add(folder);
    const isMovable = !existsSync(folder) || mayMove(folder);
    return {
      folders: [isMovable ? dirname(folder) : folder],
      recover() {
        recoverFolder(folder);
        if (existsSync(folder)) removeStagings(folder);
      },
      plan(transaction) {
        const update = inspect(folder, bundle);
        if (update.changed.size + update.stale.length === 0) return;
        (isMovable ? replaceFolder : updateInPlace)(update, transaction);
      },
    };
  });
}

/** A folder cannot move if it is a mount point, or lies in a folder that is read-only. */
function mayMove(folder: string): boolean {
  try {
    accessSync(dirname(folder), constants.W_OK);
    return statSync(folder).dev === statSync(dirname(folder)).dev;
  } catch {
    return false;
  }
}

function inspect(folder: string, bundle: Bundle): Update {
  const previous = previousBundle(folder).files;
  const entryOf = (name: string) => lstatSync(join(folder, name), { throwIfNoEntry: false });
  const isOurs = (name: string): boolean => previous.has(name) && entryOf(name)?.isDirectory() === false;
  const stale = [...previous].filter((name) => !bundle.files.has(name) && isOurs(name));
  // Where names ignore case, a stale file may be the same file as a new one.
  const foldedStale = new Set(stale.map(folded));
  const changed = new Map<string, string | Uint8Array>();
  for (const [name, content] of bundle.files) {
    const isRenamed = foldedStale.has(folded(name)) && !readdirSync(folder).includes(name);
    if (!isRenamed && holds(join(folder, name), content)) continue;
    if (!isRenamed && entryOf(name) && !isOurs(name)) refuseUnlisted(folder, name, previous.size > 0);
    changed.set(name, content);
  }
  return { folder, bundle, changed, stale };
}

function refuseUnlisted(folder: string, name: string, hasManifest: boolean): never {
  // Otherwise the user would get one error, and one more run, for each file of that bundle.
  const fix = `Write somewhere else. If this is a bundle whose manifest is lost or damaged, restore that, or delete ${displayPath(folder)}.`;
  refuseOverwrite(join(folder, name), 'no earlier build lists it', hasManifest ? undefined : fix);
}

/** What renaming gives for a bind mount, for a folder in a lower layer of a container, and on Windows for one that is in use. */
const IMMOVABLE = new Set(['EBUSY', 'EXDEV', 'EPERM', 'EACCES']);

function replaceFolder(update: Update, transaction: Transaction): void {
  const { folder, changed, stale } = update;
  const [draft, isNew] = [transaction.draftFor(folder), !existsSync(folder)];
  if (isNew) mkdirSync(draft);
  else mirror(folder, draft, transaction, new Set([...stale, ...changed.keys()]));
  for (const [name, content] of changed) {
    transaction.renew();
    writeFileSync(join(draft, name), content, { flag: 'wx' });
  }
  transaction.add(() => {
    try {
      const undo = putInPlace(draft, folder);
      if (!isNew) transaction.afterwards(() => bringBack(draft, update, transaction));
      return undo;
    } catch (error) {
      if (isNew || !IMMOVABLE.has((error as NodeJS.ErrnoException).code!)) throw error;
      updateInPlace(update, transaction);
      return () => {};
    }
  });
}

/** The same files under a second name, with whatever else users keep in the folder. */
function mirror(from: string, to: string, transaction: Transaction, leftOut?: ReadonlySet<string>): void {
  const found = lstatSync(from);
  transaction.renew();
  if (found.isSymbolicLink()) return symlinkSync(readlinkSync(from), to);
  if (!found.isDirectory()) return linkOrCopy(from, to);
  mkdirSync(to);
  for (const name of readdirSync(from)) if (!leftOut?.has(name)) mirror(join(from, name), join(to, name), transaction);
  // A read-only copy could not be emptied again.
  chmodSync(to, found.mode | constants.S_IRWXU);
}

/**
 * Watchers, shells and containers hold on to the folder itself, not to its name. So while its copy stands in for it, the
 * original gets the new files too, and then its name back.
 */
function bringBack(original: string, { folder, changed, stale }: Update, transaction: Transaction): void {
  try {
    for (const name of stale) rmSync(join(original, name));
    for (const name of changed.keys()) {
      transaction.renew();
      const draft = transaction.draftFor(folder);
      linkOrCopy(join(folder, name), draft);
      renameSync(draft, join(original, name));
    }
    exchange(original, folder);
    // An engine's importer may have put its own files in the copy meanwhile.
    const present = new Set(readdirSync(folder));
    for (const name of readdirSync(original))
      if (!present.has(name)) renameSync(join(original, name), join(folder, name));
  } catch {
    // Whichever of the two folders has the name holds the whole new bundle.
  }
}

/**
 * For a folder that cannot be moved. Until its files are all in place, its manifest has a format that no host loads. That one
 * lists the old files and the new, so the next build can finish the work after a kill.
 */
function updateInPlace({ folder, bundle, changed, stale }: Update, transaction: Transaction): void {
  const [manifest, { files, shaders }] = [join(folder, MANIFEST_FILE), previousBundle(folder)];
  const unfinished = {
    formatVersion: 0,
    target: bundle.manifest.target,
    files: [...files, ...changed.keys()],
    shaders,
  };
  transaction.write(manifest, JSON.stringify(unfinished));
  for (const name of stale) transaction.remove(join(folder, name));
  for (const [name, content] of changed) if (name !== MANIFEST_FILE) transaction.write(join(folder, name), content);
  transaction.write(manifest, bundle.files.get(MANIFEST_FILE)!);
}
