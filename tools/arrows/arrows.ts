/** Which package may import which. `docs/architecture.md` draws the same graph. */

import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { parseSync } from 'oxc-parser';

const ARROWS: Readonly<Record<string, readonly string[]>> = {
  runtime: [],
  ir: ['runtime'],
  evaluator: ['ir', 'runtime'],
  dsl: ['evaluator', 'ir', 'runtime'],
  materials: ['dsl'],
  three: ['dsl', 'materials', 'runtime'],
  spirv: ['ir', 'runtime'],
  importers: ['dsl', 'ir', 'runtime', 'spirv'],
  targets: ['ir', 'runtime', 'spirv'],
  compiler: ['evaluator', 'ir', 'runtime', 'spirv', 'targets'],
  preview: ['compiler', 'materials', 'runtime'],
  assets: ['ir', 'runtime'],
  cli: ['assets', 'compiler', 'dsl', 'importers', 'ir', 'materials', 'preview', 'runtime', 'targets'],
};

const MAY_USE_NODE = new Set(['assets', 'cli', 'importers']);

function importsOf(file: string, source: string): string[] {
  const { staticImports, staticExports, dynamicImports } = parseSync(file, source).module;
  return [
    ...staticImports.map(({ moduleRequest }) => moduleRequest.value),
    ...staticExports.flatMap(({ entries }) => entries.flatMap(({ moduleRequest }) => moduleRequest?.value ?? [])),
    ...dynamicImports.map(({ moduleRequest: { start, end } }) => source.slice(start + 1, end - 1)),
  ];
}

/** What is wrong with the imports of a source file, given by its path from the repository's root. */
export function findBrokenArrows(file: string, source: string): string[] {
  const own = file.split('/')[1]!;
  const allowed = ARROWS[own];
  if (!allowed) return [`${file}: the package ${own} has no arrows declared.`];
  const isAllowed = (specifier: string): boolean => {
    if (specifier.startsWith('.')) return posix.join(file, '..', specifier).startsWith(`packages/${own}/`);
    if (isBuiltin(specifier)) return MAY_USE_NODE.has(own);
    return (
      !/^@?mordant(?:\/|$)/.test(specifier) ||
      allowed.includes(/^@mordant\/(\w+)(?:\/web)?$/.exec(specifier)?.[1] ?? '')
    );
  };
  return [...new Set(importsOf(file, source))]
    .filter((specifier) => !isAllowed(specifier))
    .map((specifier) => `${file} may not import ${specifier}.`);
}
