/**
 * Puts bundles on disk without losing anything: not the last good bundle, and not a file that someone else wrote. Each is
 * made whole in a new folder, which then takes the old one's place, so no way of stopping a build leaves a mix of the two.
 */

import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Bundle, Compilation } from '@mordant/compiler';
import { exclusively } from './exclusive.js';
import { previousFiles } from './previous-bundle.js';
import { destinationOf, refuseOverwrite } from './write-files.js';

interface Destination {
  readonly folder: string;
  /** The bundle's files that are not there yet. The rest keep their dates, so that a host's build skips them too. */
  readonly changed: Bundle['files'];
  /** What the previous build wrote there, and this one replaces or lacks. */
  readonly outdated: ReadonlySet<string>;
}

/** A target's folder may be a link to another disk, so these lie beside the folder itself. */
const besideOf = (folder: string, role: 'new' | 'old'): string =>
  join(dirname(folder), `.mordant-${role}-${basename(folder)}`);

export const writeBundles = (out: string, bundles: Compilation['bundles']): Promise<void> =>
  exclusively(out, () => {
    const destinations = Object.entries(bundles)
      .map(([target, bundle]) => inspect(recover(destinationOf(join(out, target))), bundle))
      .filter(({ changed, outdated }) => changed.size + outdated.size > 0);
    try {
      // All that can fail for want of room or permission happens before the first bundle is replaced.
      destinations.forEach(stage);
      destinations.forEach(swap);
    } finally {
      for (const { folder } of destinations) recover(folder);
    }
  });

/** Tidies up after a swap, or after a run that was killed at any point of one. Returns the folder. */
function recover(folder: string): string {
  const old = besideOf(folder, 'old');
  if (existsSync(old) && !existsSync(folder)) renameSync(old, folder);
  for (const leftover of [old, besideOf(folder, 'new')]) rmSync(leftover, { recursive: true, force: true });
  return folder;
}

function inspect(folder: string, bundle: Bundle): Destination {
  const previous = previousFiles(folder);
  const changed = new Map([...bundle.files].filter(([name, content]) => !holds(join(folder, name), content)));
  // Where names ignore case, a stale file may be the same file as a new one.
  const stale = [...previous].filter((name) => !bundle.files.has(name));
  const foldedStale = new Set(stale.map(folded));
  for (const [name, content] of bundle.files) {
    if (foldedStale.has(folded(name))) changed.set(name, content);
    else if (changed.has(name) && !previous.has(name) && existsSync(join(folder, name)))
      refuseOverwrite(join(folder, name), 'no earlier build lists it');
  }
  return { folder, changed, outdated: new Set([...stale, ...changed.keys()]) };
}

function stage({ folder, changed, outdated }: Destination): void {
  const staging = besideOf(folder, 'new');
  if (existsSync(folder)) mirror(folder, staging, outdated);
  else mkdirSync(staging);
  for (const [name, content] of changed) writeFileSync(join(staging, name), content, { flag: 'wx' });
}

/** The same files under a second name, with whatever else users keep in the folder. */
function mirror(from: string, to: string, leftOut?: ReadonlySet<string>): void {
  const found = lstatSync(from);
  if (found.isSymbolicLink()) return symlinkSync(readlinkSync(from), to);
  if (!found.isDirectory()) return linkOrCopy(from, to);
  mkdirSync(to);
  for (const name of readdirSync(from)) if (!leftOut?.has(name)) mirror(join(from, name), join(to, name));
  chmodSync(to, found.mode);
}

/** exFAT and some shared folders have no hard links. */
function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    const { atime, mtime } = statSync(from);
    copyFileSync(from, to, constants.COPYFILE_EXCL);
    utimesSync(to, atime, mtime);
  }
}

function swap({ folder }: Destination): void {
  if (existsSync(folder)) renameSync(folder, besideOf(folder, 'old'));
  renameSync(besideOf(folder, 'new'), folder);
}

const folded = (name: string): string => name.normalize().toLowerCase();

function holds(path: string, content: string | Uint8Array): boolean {
  const bytes = Buffer.from(content);
  return statSync(path, { throwIfNoEntry: false })?.size === bytes.length && readFileSync(path).equals(bytes);
}
