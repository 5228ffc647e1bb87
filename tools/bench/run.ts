/**
 * Runs the benchmarks as plain JavaScript from the repository's root, where `mordant` means the built package. A
 * TypeScript loader would run the source instead, with source maps that slow every stack capture.
 */

import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const outfile = path('../../out/bench/build-time.js');

await build({
  entryPoints: [path('build-time.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  packages: 'external',
  tsconfigRaw: {},
});
execFileSync(process.execPath, [outfile], { stdio: 'inherit' });
