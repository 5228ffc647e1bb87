/**
 * Builds `dist/`, which is all that users install. It mirrors `packages/`, with each library bundled into one file:
 * few files load fast, and the DSL finds the author's line by skipping the frames of these folders.
 * It prints nothing, because `npm pack --json` runs it and owns standard output.
 */

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { esbuildOperators } from './operators.js';
import { bundlePreviewPage } from './preview-page.js';
import { requireLazily } from './require-lazily.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const dist = join(root, 'dist');

/** What Node runs, by its name in `dist/cli/src`. They start each other by these names, so they share a folder. */
const PROGRAMS = {
  main: 'cli/src/main.ts',
  'build-task': 'cli/src/build-task.ts',
  'preview-task': 'preview/src/server/preview-task.ts',
  vite: 'vite/src/index.ts',
  'vite-task': 'vite/src/vite-task.ts',
  'module-hooks': 'project/src/load/module-hooks.ts',
};

/** A package that has one of these files is a library, unless it is one of the programs. */
const LIBRARY_ENTRIES = ['index.ts', 'public.ts', 'three.ts', 'three-web.ts', 'install-hooks.ts'];

const SHARED_OPTIONS = { bundle: true, format: 'esm', target: 'es2023', logLevel: 'error' } as const;

/** The workspace packages are not published, so their names become paths. */
function locate(fromFolder: string, specifier: string): string {
  const [, name, file = 'index'] = /^@mordant\/(\w+)(?:\/(.*))?$/.exec(specifier) ?? [];
  if (name === undefined) return specifier;
  return relative(fromFolder, join(dist, name, 'src', `${file}.js`))
    .split(sep)
    .join('/');
}

async function bundleLibrary(name: string): Promise<void> {
  const entryPoints = LIBRARY_ENTRIES.map((file) => `${name}/src/${file}`)
    .filter((file) => !Object.values(PROGRAMS).includes(file))
    .map((file) => join(root, 'packages', file))
    .filter(existsSync);
  const outdir = join(dist, name, 'src');
  const siblings: Plugin = {
    name: 'siblings',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^@mordant\// }, ({ path }) => ({ path: locate(outdir, path), external: true })),
  };
  await build({
    ...SHARED_OPTIONS,
    entryPoints,
    outdir,
    splitting: true,
    packages: 'external',
    plugins: [siblings, esbuildOperators],
  });
}

async function bundlePrograms(): Promise<void> {
  const outdir = join(dist, 'cli', 'src');
  const entryPoints = Object.entries(PROGRAMS).map(([out, file]) => ({ out, in: join(root, 'packages', file) }));
  await build({
    ...SHARED_OPTIONS,
    entryPoints,
    outdir,
    plugins: [requireLazily((path) => locate(outdir, path)), esbuildOperators],
  });
}

function writeDeclarations(): void {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', join(root, 'tools/build/tsconfig.declarations.json')], {
    stdio: ['ignore', 2, 2],
  });
  for (const file of globSync('**/*.d.ts', { cwd: dist, absolute: true })) {
    const relinked = readFileSync(file, 'utf8').replace(
      /(['"])(@mordant\/[\w/-]+)\1/g,
      (_, __, specifier: string) => `'${locate(dirname(file), specifier)}'`,
    );
    writeFileSync(file, relinked);
  }
}

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  ...readdirSync(join(root, 'packages')).map(bundleLibrary),
  bundlePrograms(),
  bundlePreviewPage(root, join(dist, 'preview')),
]);
writeDeclarations();
