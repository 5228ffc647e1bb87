/**
 * Builds `dist/`, which is all that users install. It mirrors `packages/`, with each package bundled into one file:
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
import { bundlePreviewPage } from './preview-page.js';
import { requireInCli } from './require-in-cli.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const dist = join(root, 'dist');

/** The workspace packages are not published, so their names become paths. */
function pathToPackage(fromFolder: string, name: string): string {
  return relative(fromFolder, join(dist, name, 'src', 'index.js'))
    .split(sep)
    .join('/');
}

async function bundlePackage(name: string): Promise<void> {
  const outdir = join(dist, name, 'src');
  const locate = (path: string): string =>
    path.startsWith('@mordant/') ? pathToPackage(outdir, path.split('/')[1]!) : path;
  const siblings: Plugin = {
    name: 'siblings',
    setup: (bundler) =>
      bundler.onResolve({ filter: /^@mordant\// }, ({ path }) => ({ path: locate(path), external: true })),
  };
  const entryPoints = ['index.ts', 'main.ts', 'web.ts', 'vite.ts', 'child.ts', 'module-hooks.ts', 'install-hooks.ts']
    .map((file) => join(root, 'packages', name, 'src', file))
    .filter(existsSync);
  await build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2023',
    packages: 'external',
    plugins: [name === 'cli' ? requireInCli(locate) : siblings],
    logLevel: 'error',
  });
}

function writeDeclarations(): void {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  execFileSync(process.execPath, [tsc, '-p', join(root, 'tools/build/tsconfig.declarations.json')], {
    stdio: ['ignore', 2, 2],
  });
  for (const file of globSync('**/*.d.ts', { cwd: dist, absolute: true })) {
    const relinked = readFileSync(file, 'utf8').replace(
      /(['"])@mordant\/(\w+)\1/g,
      (_, __, name: string) => `'${pathToPackage(dirname(file), name)}'`,
    );
    writeFileSync(file, relinked);
  }
}

rmSync(dist, { recursive: true, force: true });
await Promise.all([
  ...readdirSync(join(root, 'packages')).map(bundlePackage),
  bundlePreviewPage(root, join(dist, 'preview')),
]);
writeDeclarations();
