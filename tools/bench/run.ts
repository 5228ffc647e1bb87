/**
 * Runs the benchmarks as plain JavaScript from the repository's root, where `mordant` means the built package. A
 * TypeScript loader would run the source instead, with source maps that slow every stack capture. Each has a process
 * of its own. `npm run bench -- NAME…` runs only those named.
 */

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { esbuildOperators } from '../build/operators.js';

const BENCHMARKS = [
  'shader-cost',
  'library-cost',
  'makeup-cost',
  'calibration',
  'build-time',
  'whole-process',
  'many-variants',
  'large-shaders',
  'render-time',
  'post-chain',
  'operators',
];

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

/** `@mordant/NAME` would otherwise lead to TypeScript source, which Node cannot run. */
const builtPackages: Plugin = {
  name: 'built-packages',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^@mordant\/\w+$/ }, (request) => ({
      path: `../../dist/${request.path.split('/')[1]}/src/index.js`,
      external: true,
    })),
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : BENCHMARKS;
const unknown = chosen.find((name) => !BENCHMARKS.includes(name));
if (unknown) throw new Error(`There is no benchmark ${unknown}. The choices are: ${BENCHMARKS.join(', ')}.`);

for (const name of chosen) {
  const outfile = path(`../../out/bench/${name}.js`);
  await build({
    entryPoints: [path(`${name}.ts`)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [builtPackages, esbuildOperators],
    tsconfigRaw: {},
  });
  execFileSync(process.execPath, [outfile], { stdio: 'inherit', cwd: path('../..') });
}
