/** How every command writes files: all of them or none, and never over an input or over what someone else made. */

import {
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { inputs } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';
import { exclusively } from './exclusive.js';

export interface OutputFile {
  readonly path: string;
  readonly content: string | Uint8Array;
  /** Whether Mordant wrote what is there now. */
  isOurs(this: void, present: Buffer): boolean;
}

/** The files must lie in one folder, and take their places in order. A link to a file stays a link. */
export async function writeFiles(...files: readonly OutputFile[]): Promise<void> {
  checkReplaceable(files);
  await exclusively(dirname(destinationOf(files[0]!.path)), (staging) => replaceFiles(files, staging));
}

/** Where a path leads, even by a link to what is not there yet. */
export function destinationOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(realpathSync(dirname(path)), readlinkSync(path)) : path;
}

/** All that can fail for want of room happens before the first old file is replaced. */
export function replaceFiles(files: readonly Omit<OutputFile, 'isOurs'>[], staging: string): void {
  const staged = files.map(({ path, content }, index) => {
    const [draft, present] = [join(staging, String(index)), statSync(path, { throwIfNoEntry: false })];
    writeFileSync(draft, content);
    if (present) chmodSync(draft, present.mode);
    return [draft, destinationOf(path)] as const;
  });
  for (const [draft, destination] of staged) renameSync(draft, destination);
}

export function checkReplaceable(files: readonly OutputFile[]): void {
  const read = new Set([...inputs.files.keys()].map(identityOf));
  for (const { path, content, isOurs } of files) {
    const identity = identityOf(path);
    if (identity === undefined) continue;
    if (read.has(identity)) refuseOverwrite(path, 'it is an input');
    if (!statSync(path).isFile()) refuseOverwrite(path, 'it is not a plain file');
    const present = readFileSync(path);
    if (present.length > 0 && !present.equals(Buffer.from(content)) && !isOurs(present))
      refuseOverwrite(path, 'Mordant did not write it, or it has been edited since');
  }
}

export function refuseOverwrite(path: string, objection: string): never {
  throw new UsageError(`${path} would be overwritten, but ${objection}. Move it away, or write somewhere else.`);
}

/** Links, and disks that ignore case, give one file several names. */
function identityOf(path: string): string | undefined {
  const found = statSync(path, { throwIfNoEntry: false, bigint: true });
  return found && `${found.dev} ${found.ino}`;
}
