/** The library and the repository's own shaders are written with operators, which are rewritten wherever that source is loaded. */

import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rewriteOperators } from '@mordant/project/load/instrument/instrument';
import type { Plugin } from 'esbuild';
import type { Plugin as VitePlugin } from 'vite';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const SHADER_SOURCE =
  /^(?:packages\/(?:materials\/|engines\/src\/\w+\/engine\/|preview\/src\/server\/studio-|.*\.test\.ts$)|examples\/|tests\/|tools\/(?:bench|pictures)\/)/;

export function hasOperators(file: string): boolean {
  const path = relative(ROOT, file).split(sep).join('/');
  return path.endsWith('.ts') && SHADER_SOURCE.test(path) && !path.includes('node_modules/');
}

export const esbuildOperators: Plugin = {
  name: 'operators',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
      hasOperators(path)
        ? { contents: rewriteOperators(path, readFileSync(path, 'utf8')).code, loader: 'ts' }
        : undefined,
    ),
};

export const viteOperators: VitePlugin = {
  name: 'operators',
  // Vitest finds `vi.mock` and inline snapshots by their form and their place, so this comes after it.
  transform: { order: 'post', handler: (code, id) => (hasOperators(id) ? rewriteOperators(id, code) : undefined) },
};
