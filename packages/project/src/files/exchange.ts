/** Swaps two paths, atomically wherever the system can. */

import {
  constants,
  copyFileSync,
  existsSync,
  linkSync,
  lstatSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';

/** Its version is exact in package.json, because 1.6.0 crashes Node 20 as it loads. */
interface NativeExtensions {
  swapSync(from: string, to: string): void;
}

/** Calling it again undoes the swap. */
export function exchange(draft: string, destination: string): void {
  if (exchangeNatively(draft, destination)) return;
  if (lstatSync(destination).isDirectory()) exchangeFolders(draft, destination);
  else exchangeFiles(draft, destination);
}

/** The library has no build for Alpine, and network disks lack the call. On Windows it takes steps that we could not recover from. */
function exchangeNatively(draft: string, destination: string): boolean {
  if (process.platform === 'win32') return false;
  try {
    const native = createRequire(import.meta.url)('fs-native-extensions') as NativeExtensions;
    native.swapSync(draft, destination);
    return true;
  } catch {
    // If the paths are the problem, renaming them will report it.
    return false;
  }
}

function exchangeFiles(draft: string, destination: string): void {
  const aside = `${draft}.old`;
  linkOrCopy(destination, aside);
  renameSync(draft, destination);
  renameSync(aside, draft);
}

const asideOf = (folder: string): string => join(dirname(folder), `.mordant-old-${basename(folder)}`);

function exchangeFolders(draft: string, folder: string): void {
  renameSync(folder, asideOf(folder));
  try {
    renameSync(draft, folder);
    renameSync(asideOf(folder), draft);
  } finally {
    recoverFolder(folder);
  }
}

/** Puts a folder back, if a run was killed while it exchanged that one by renaming. */
export function recoverFolder(folder: string): void {
  if (!existsSync(asideOf(folder))) return;
  if (existsSync(folder)) rmSync(asideOf(folder), { recursive: true });
  else renameSync(asideOf(folder), folder);
}

/** exFAT and some shared folders have no hard links. */
export function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    const { atime, mtime } = statSync(from);
    copyFileSync(from, to, constants.COPYFILE_EXCL);
    utimesSync(to, atime, mtime);
  }
}
