/** No file may import itself through others, even for types alone. */

import { posix } from 'node:path';
import { importsOf } from './imports.js';

/** One circle for each import that closes one. Packages cannot form any, since their arrows run one way. */
export function findCircles(sources: ReadonlyMap<string, string>): string[] {
  const circles: string[] = [];
  const finished = new Set<string>();
  function visit(file: string, path: readonly string[]): void {
    if (finished.has(file) || !sources.has(file)) return;
    if (path.includes(file)) {
      circles.push(`These import each other in a circle: ${path.slice(path.indexOf(file)).join(', ')}.`);
      return;
    }
    for (const specifier of importsOf(file, sources.get(file)!))
      if (specifier.startsWith('.')) visit(posix.join(file, '..', specifier).replace(/\.js$/, '.ts'), [...path, file]);
    finished.add(file);
  }
  for (const file of sources.keys()) visit(file, []);
  return circles;
}
