/** Under vitest, the plugin instruments modules as the command line does, so a test finds the faults that a build would. */

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { foldersOfPackage } from '@mordant/project/find-upwards';
import { MORDANT_FOLDER } from '@mordant/project/load/author-files';
import { dependsOnMordant } from '@mordant/project/load/instrument/writer';
import type { Plugin } from 'vite';
import type { PluginOptions } from './options.js';

/** The part of vitest's config that matters here. Vitest itself is no dependency. */
interface VitestConfig {
  readonly root?: string | undefined;
  readonly test?:
    { setupFiles?: unknown; server?: { deps?: { inline?: unknown } | undefined } | undefined } | undefined;
}

// This does not test the variable VITEST, since a dev server that a test starts inherits it.
const apply: Plugin['apply'] = ({ plugins }) => hasVitest(plugins);

const UNCHECKED = [/^\0/, /\.html$/, /[\\/]node_modules[\\/](?:@?vite(?:st)?|\.vite)[\\/]/];

/** Keeps the column of each operator through Vite's compiler, for errors. */
export const operatorPins = ({ unchecked = [] }: PluginOptions): Plugin => ({
  name: 'mordant:operator-pins',
  apply,
  transform: {
    order: 'pre',
    filter: { id: { include: /\.(?:[cm]?ts|[jt]sx)$/, exclude: [...UNCHECKED, ...unchecked] } },
    async handler(code, id) {
      if (resolve(id).startsWith(MORDANT_FOLDER)) return undefined;
      const { pinOperators } = await import('@mordant/project/load/instrument/instrument');
      return pinOperators(id, code);
    },
  },
});

export function testChecks({ unchecked = [] }: PluginOptions): Plugin {
  return {
    name: 'mordant:test-checks',
    apply,

    config({ root = '.', test }: VitestConfig): object {
      const setupFiles = [join(MORDANT_FOLDER, 'dsl/src/install-hooks.js')];
      // Vitest leaves installed packages to Node, where no plugin sees them.
      const inline = [...shaderPackagesOf(foldersOfPackage(resolve(root)).at(-1)!)];
      return { test: { setupFiles, ...(test?.server?.deps?.inline !== true && { server: { deps: { inline } } }) } };
    },

    transform: {
      // Vitest and Vite find `vi.mock` and `import.meta.glob` by their form, which the hooks would hide.
      order: 'post',
      filter: { id: { exclude: [...UNCHECKED, ...unchecked] } },
      async handler(code, id) {
        if (resolve(id).startsWith(MORDANT_FOLDER)) return undefined;
        const { instrument } = await import('@mordant/project/load/instrument/instrument');
        return instrument(id, code, { lang: 'js', sourceType: 'module' });
      },
    },
  };
}

const hasVitest = (plugins: unknown): boolean =>
  Array.isArray(plugins)
    ? plugins.some(hasVitest)
    : String((plugins as Partial<Plugin> | undefined)?.name).startsWith('vitest');

/** The names of the installed packages that depend on Mordant, and that the package in `folder` leads to. */
function shaderPackagesOf(folder: string, found = new Set<string>()): Set<string> {
  const manifest = join(folder, 'package.json');
  if (!existsSync(manifest)) return found;
  const { dependencies, devDependencies, peerDependencies } = JSON.parse(
    new TextDecoder().decode(readFileSync(manifest)),
  ) as Record<string, object | undefined>;
  const searched = createRequire(manifest).resolve.paths('mordant') ?? [];
  for (const name of Object.keys({ ...dependencies, ...devDependencies, ...peerDependencies })) {
    const installed = searched.map((modules) => join(modules, name)).find((path) => existsSync(path));
    if (name === 'mordant' || !installed || found.has(name) || !dependsOnMordant(installed)) continue;
    shaderPackagesOf(realpathSync(installed), found.add(name));
  }
  return found;
}
