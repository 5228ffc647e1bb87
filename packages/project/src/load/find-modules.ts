import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../usage-error.js';
import { isForeign } from './foreign.js';
import { inputs, noteInput } from './inputs.js';

export const MODULE_PATTERN = /\.(?:[cm]?[jt]s|[jt]sx)$/i;

/** `mordant` always means this copy, so that a module builds from any folder and shares the compiler's types. */
export const OWN_PACKAGE = /^mordant(?:\/|$)/;

/** The files named, and the TypeScript modules under the folders named. */
export async function findModules(paths: readonly string[], exclude: readonly string[] = []): Promise<string[]> {
  const files: string[][] = [];
  for (const path of paths) files.push(await modulesAt(path, exclude));
  return [...new Set(files.flat().map((file) => realpathSync(file)))];
}

async function modulesAt(path: string, exclude: readonly string[]): Promise<string[]> {
  const found = statSync(path, { throwIfNoEntry: false });
  if (found?.isDirectory()) inputs.folders.add(resolve(path));
  else noteInput(resolve(path));
  if (!found) throw new UsageError(`There is no file or folder ${path}.`);
  if (found.isDirectory()) return (await import('./search-folder.js')).searchFolder(path, exclude);
  if (isForeign(path))
    throw new UsageError(
      `${path} is in another language. Translate it with \`mordant cross\`; \`--to ts\` gives a module.`,
    );
  if (!MODULE_PATTERN.test(path)) throw new UsageError(`${path} is not a TypeScript or JavaScript module.`);
  return [path];
}
