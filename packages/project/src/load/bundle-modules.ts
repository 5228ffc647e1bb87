/** Turns the author's modules into one JavaScript file that Node can import. */

import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, extname, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ShaderError, type Diagnostic } from '@mordant/ir';
import { build, type BuildFailure, type ImportKind, type Message, type OnResolveResult, type Plugin } from 'esbuild';
import type { Node } from 'oxc-parser';
import { MODULE_PATTERN, OWN_PACKAGE } from './find-modules.js';
import { noteInput } from './inputs.js';
import { instrument, withInlineMap, type Weaver } from './instrument/instrument.js';
import type { Weave } from './instrument/weave.js';

/** What the bundle leaves for Node to load. */
interface Leftovers {
  /** The files in the bundle, each of which can `require` more through `createRequire`. */
  readonly bundled: string[];
  mayImport: boolean;
}

/** Writes `outfile`, whose default export lists the exports of each module. */
export async function bundleModules(files: readonly string[], outfile: string): Promise<Leftovers> {
  const imports = files.map((file, index) => `import * as module${index} from ${JSON.stringify(file)};`);
  const banner = `const require = globalThis.process.getBuiltinModule('node:module').createRequire(import.meta.url);`;
  const leftovers: Leftovers = { bundled: [], mayImport: false };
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
      banner: { js: banner },
      plugins: [authorModules(leftovers)],
      logLevel: 'silent',
    });
    return leftovers;
  } catch (error) {
    const { errors } = error as Partial<BuildFailure>;
    throw errors ? new ShaderError(...errors.flatMap(toDiagnostics)) : error;
  }
}

/** `require` takes a path, and `import` a URL. */
const external = (file: string, kind: ImportKind): OnResolveResult => ({
  path: kind.startsWith('require') ? file : pathToFileURL(file).href,
  external: true,
});

const IS_RESOLVING = Symbol('resolving');

const authorModules = (leftovers: Leftovers): Plugin => ({
  name: 'mordant',
  setup(bundler) {
    const weaver: Weaver = (weave, node) => {
      if (node.type === 'MetaProperty' && node.meta.name === 'import') keepOwnLocation(weave, node);
      leftovers.mayImport ||= node.type === 'ImportExpression';
    };

    bundler.onResolve({ filter: OWN_PACKAGE }, ({ path, kind }) =>
      external(fileURLToPath(import.meta.resolve(path)), kind),
    );

    // Installed JavaScript is not bundled, since it may have native code or files of its own.
    bundler.onResolve({ filter: /^[^./]/ }, async ({ path, kind, importer, resolveDir, pluginData }) => {
      if (pluginData === IS_RESOLVING || isBuiltin(path)) return undefined;
      const found = await bundler.resolve(path, { kind, importer, resolveDir, pluginData: IS_RESOLVING });
      if (!/[\\/]node_modules[\\/].*\.[cm]?js$/.test(found.path)) return undefined;
      leftovers.mayImport = true;
      return external(found.path, kind);
    });

    bundler.onLoad({ filter: MODULE_PATTERN }, ({ path }) => {
      leftovers.bundled.push(path);
      const source = new TextDecoder().decode(readFileSync(noteInput(path)));
      const lang = extname(path)
        .toLowerCase()
        .replace(/^\.[cm]?/, '') as 'js' | 'jsx' | 'ts' | 'tsx';
      const sourceType = /\.cjs$/i.test(path) ? 'commonjs' : 'unambiguous';
      return { contents: withInlineMap(instrument(path, source, { lang, sourceType, weaver })), loader: lang };
    });
    bundler.onLoad({ filter: /\.json$/i }, ({ path }) => void noteInput(path));
  },
});

/** Modules run from one bundled file, but should still find the files beside them. */
function keepOwnLocation(weave: Weave, importMeta: Node): void {
  const { file } = weave;
  const location = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
  weave.surround(importMeta, 'Object.assign({}, ', `, ${JSON.stringify(location)})`);
}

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
