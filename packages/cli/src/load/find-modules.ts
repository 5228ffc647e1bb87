import { realpathSync, statSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { UsageError } from '../usage-error.js';

export const MODULE_PATTERN = /\.(?:[cm]?[jt]s|tsx)$/i;

const NOT_SHADERS = ['**/node_modules', '**/*.{d,test,spec,config}.{ts,mts}'];

/** The files named, and the TypeScript modules under the folders named. */
export function findModules(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => {
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found) throw new UsageError(`There is no file or folder ${path}.`);
    if (found.isDirectory())
      return globSync('**/*.{ts,mts}', { cwd: path, ignore: NOT_SHADERS, absolute: true }).toSorted();
    if (!MODULE_PATTERN.test(path)) throw new UsageError(`${path} is not a TypeScript or JavaScript module.`);
    return [path];
  });
  return [...new Set(files.map((file) => realpathSync(file)))];
}
