/** Turns the author's modules into one JavaScript file that Node can import. */

import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ShaderError, type Diagnostic } from '@mordant/ir';
import { build, type BuildFailure, type Loader, type Message, type Plugin } from 'esbuild';
import { MODULE_PATTERN } from './find-modules.js';
import { noteInput } from './inputs.js';
import { HOOKS, instrument } from './instrument.js';

/** Writes `outfile`, whose default export lists the exports of each module. */
export async function bundleModules(files: readonly string[], outfile: string): Promise<void> {
  const imports = files.map((file, index) => `import * as module${index} from ${JSON.stringify(file)};`);
  const banner = [
    `import { loaderHooks as ${HOOKS} } from ${JSON.stringify(import.meta.resolve('mordant'))};`,
    `const require = globalThis.process.getBuiltinModule('node:module').createRequire(import.meta.url);`,
  ];
  try {
    await build({
      stdin: {
        contents: `${imports.join('\n')}\nexport default [${files.map((_, index) => `module${index}`).join()}];`,
        resolveDir: process.cwd(),
      },
      outfile,
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: `node${process.versions.node}`,
      sourcemap: 'inline',
      sourcesContent: false,
      banner: { js: banner.join('') },
      plugins: [authorModules],
      logLevel: 'silent',
    });
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    throw errors ? new ShaderError(...errors.flatMap(toDiagnostics)) : error;
  }
}

const IS_RESOLVING = Symbol('resolving');

const authorModules: Plugin = {
  name: 'mordant',
  setup(bundler) {
    // Always this copy of Mordant, so that a module builds from any folder and shares the compiler's types.
    bundler.onResolve({ filter: /^mordant(?:\/|$)/ }, ({ path }) => ({
      path: import.meta.resolve(path),
      external: true,
    }));

    // Installed JavaScript loads from where it lies, since it may have native code or files of its own.
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === IS_RESOLVING || isBuiltin(path)) return undefined;
      const found = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: IS_RESOLVING });
      if (!/[\\/]node_modules[\\/].*\.[cm]?js$/.test(found.path)) return undefined;
      return { path: kind === 'require-call' ? found.path : pathToFileURL(found.path).href, external: true };
    });

    bundler.onLoad({ filter: MODULE_PATTERN }, ({ path }) => ({
      contents: instrument(path, new TextDecoder().decode(readFileSync(noteInput(path)))),
      loader: extname(path)
        .toLowerCase()
        .replace(/^\.[cm]?/, '') as Loader,
    }));
    bundler.onLoad({ filter: /\.json$/i }, ({ path }) => void noteInput(path));
  },
};

function toDiagnostics({ text, location, detail }: Message): readonly Diagnostic[] {
  if (detail instanceof ShaderError) return detail.diagnostics;
  const position = location
    ? { file: resolve(location.file), line: location.line, column: location.column + 1 }
    : undefined;
  return [
    {
      code: 'module',
      message: `${text}.`,
      position,
      fix: 'Check the name and the path, and that what it imports is installed.',
    },
  ];
}
