/** Which package may import which. `docs/architecture.md` has the same table. */

import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { importsOf } from './imports.js';

const CORE = ['format', 'ir'];

/** What `compiler` is made of. The tools above it use these too, for their types and tables. */
const STAGES = [...CORE, 'evaluator', 'passes', 'targets', 'analysis', 'export'];

/** Each comes after all that it may import, so packages can form no circle. */
export const ARROWS: Readonly<Record<string, readonly string[]>> = {
  format: [],
  runtime: ['format'],
  ir: ['format'],
  evaluator: CORE,
  dsl: [...CORE, 'evaluator'],
  materials: ['dsl'],
  engines: ['format', 'runtime', 'dsl', 'materials'],
  spirv: CORE,
  importers: [...CORE, 'dsl', 'spirv'],
  passes: CORE,
  targets: [...CORE, 'spirv'],
  analysis: [...CORE, 'passes', 'targets'],
  export: [...CORE, 'targets'],
  compiler: [...STAGES, 'spirv'],
  assets: CORE,
  project: [...STAGES, 'compiler', 'dsl', 'importers'],
  report: [...CORE, 'targets', 'analysis', 'export', 'assets', 'project'],
  preview: [...STAGES, 'compiler', 'runtime', 'dsl', 'materials', 'project', 'report'],
  vite: [...STAGES, 'compiler', 'runtime', 'project', 'report'],
  cli: [...STAGES, 'compiler', 'dsl', 'materials', 'importers', 'assets', 'project', 'report', 'preview'],
};

/** These have no barrel, so that a command loads only the files that it needs. */
const IMPORTED_BY_FILE = new Set(['project', 'report', 'preview']);

const MAY_USE_NODE = /^packages\/(?:importers|assets|project|report|vite|cli|preview\/src\/server)\//;

/** What is wrong with the imports of a source file, given by its path from the repository's root. */
export function findBrokenArrows(file: string, source: string): string[] {
  const own = file.split('/')[1]!;
  const allowed = ARROWS[own];
  if (!allowed) return [`${file}: the package ${own} has no arrows declared.`];
  const isAllowed = (specifier: string): boolean => {
    if (specifier.startsWith('.')) return posix.join(file, '..', specifier).startsWith(`packages/${own}/`);
    if (isBuiltin(specifier)) return MAY_USE_NODE.test(file);
    if (!/^@?mordant(?:\/|$)/.test(specifier)) return true;
    const [, name = '', path] = /^@mordant\/(\w+)(\/.+)?$/.exec(specifier) ?? [];
    // The library is ordinary user code, so it sees only the names that users see.
    if (own === 'materials') return specifier === '@mordant/dsl/public';
    return allowed.includes(name) && IMPORTED_BY_FILE.has(name) === (path !== undefined);
  };
  return importsOf(file, source)
    .filter((specifier) => !isAllowed(specifier))
    .map((specifier) => `${file} may not import ${specifier}.`);
}
