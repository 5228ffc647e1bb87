/** Reading and writing, so that a fault is clear and leaves nothing half done. */

import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ShaderError } from '@mordant/ir';

export const MAX_FILE_BYTES = 2 ** 30;

export function refuse(code: string, message: string, fix: string): never {
  throw new ShaderError({ code, message, fix });
}

export function readBytes(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) refuse('missing-file', `There is no file ${file}.`, 'Check its path.');
  if (stats.size > MAX_FILE_BYTES) refuse('too-large', `${file} is larger than 1 GiB.`, 'Split it, or scale it down.');
  return readFileSync(file);
}

/** Through links and on disks that ignore case too. */
function identityOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  return stats && `${stats.dev} ${stats.ino}`;
}

/** Writes files of one folder. None takes its place until all are whole, and none replaces one of `inputs`. */
export function writeTogether(files: ReadonlyMap<string, Uint8Array>, inputs: readonly string[]): void {
  const read = new Set(inputs.flatMap((input) => identityOf(input) ?? []));
  for (const file of files.keys()) {
    if (read.has(identityOf(file) ?? ''))
      refuse('overwrite', `${file} is an input, and would be overwritten.`, 'Choose another --out.');
    if (statSync(file, { throwIfNoEntry: false })?.isDirectory())
      refuse('overwrite', `${file} is a folder.`, 'Choose another --out.');
  }
  const folder = dirname([...files.keys()][0]!);
  mkdirSync(folder, { recursive: true });
  const staging = mkdtempSync(join(folder, '.mordant-'));
  try {
    [...files.values()].forEach((bytes, index) => writeFileSync(join(staging, String(index)), bytes));
    [...files.keys()].forEach((file, index) => renameSync(join(staging, String(index)), file));
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
