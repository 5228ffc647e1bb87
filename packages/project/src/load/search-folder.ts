import { globSync } from 'tinyglobby';

const NOT_SHADERS = ['**/node_modules', '**/*.{d,test,spec,config}.{ts,mts}'];

/** `exclude` has absolute patterns. */
export function searchFolder(folder: string, exclude: readonly string[]): string[] {
  const search = (patterns: string | readonly string[]): string[] =>
    globSync(patterns, { cwd: folder, ignore: NOT_SHADERS, absolute: true, caseSensitiveMatch: false });
  const excluded = new Set(exclude.length > 0 ? search(exclude) : []);
  return search('**/*.{ts,mts}')
    .filter((file) => !excluded.has(file))
    .toSorted();
}
