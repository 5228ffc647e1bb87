/** Reads files, and gives clear errors. */

import { readFileSync, statSync } from 'node:fs';
import { ShaderError, type DiagnosticCode } from '@mordant/ir';

export const MAX_FILE_BYTES = 2 ** 30;

export function refuse(code: DiagnosticCode, message: string, fix: string): never {
  throw new ShaderError({ code, message, fix });
}

export function readBytes(file: string): Buffer {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) refuse('missing-file', `There is no file ${file}.`, 'Check its path.');
  if (stats.size > MAX_FILE_BYTES) refuse('too-large', `${file} is larger than 1 GiB.`, 'Split it, or scale it down.');
  return readFileSync(file);
}
