/**
 * The Vite plugin: `import dress from './dress.mordant'` gives what `dress.ts` compiles to.
 * @module mordant/vite
 */

import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, dirname } from 'node:path';
import type { MaskLock } from '@mordant/format';
import type { Diagnostic } from '@mordant/ir';
import { headedFile } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { Builder, type Outcome } from '@mordant/project/live/builder';
import { MODULE_PATTERN } from '@mordant/project/load/find-modules';
import { stampOf } from '@mordant/project/load/inputs';
import { renderPlainly } from '@mordant/report/diagnostics';
import { limitFunction } from 'p-limit';
import type { Environment, EnvironmentModuleNode, Plugin } from 'vite';
import type { ModuleRequest } from './compile-module.js';
import type { CompiledModule } from './compiled-module.js';
import { dataModuleOf, declarationsFileOf, declarationsOf, javaScriptOf } from './module-text.js';
import type { PluginOptions } from './options.js';
import { operatorPins, testChecks } from './test-checks.js';
import { threeCheck } from './three-check.js';

export type { PluginOptions };

const IMPORTED = /\.mordant(?:\.js)?$/;
const EXTENSIONS = ['.ts', '.mts', '.js', '.mjs'];

/** A leading zero keeps other plugins away from an id. */
const [SHADER_PREFIX, CODE_PREFIX] = ['\0mordant:', '\0mordant-code/'];
const SHADER_SUFFIX = '.mordant';

/** One imported module, as it was last built. */
interface Imported {
  files: ReadonlyMap<string, string>;
  hasFailed: boolean;
  /** Stops the build that is under way, which may never end. */
  building?: AbortController;
  /** Settles when that build has ended. */
  built?: Promise<unknown>;
  /** Undefined unless the last build succeeded. */
  masks?: MaskLock | undefined;
  /** By id. Undefined until a build has succeeded. */
  codeModules?: ReadonlyMap<string, string>;
}

/** Compiles the shader modules that an app imports, and under vitest gives them operators and checks their JavaScript. */
export default function mordant(options: PluginOptions = {}): Plugin[] {
  return [shaderImports(options), operatorPins(options), testChecks(options), threeCheck()];
}

const TASK = new URL('vite-task.js', import.meta.url);

function shaderImports(options: PluginOptions): Plugin {
  const imported = new Map<string, Imported>();
  const inTurn = limitFunction((work: () => Promise<Outcome>) => work(), { concurrency: availableParallelism() });
  let builder = new Builder<ModuleRequest, CompiledModule>(TASK, false);

  async function build(file: string, state: Imported): Promise<CompiledModule> {
    let compiled: CompiledModule | undefined;
    const building = new AbortController();
    const { inputs, faults } = await inTurn(() => {
      state.building = building;
      return builder.run(
        { file, options },
        {
          onResult: (result) => (compiled = result),
          onInputs: ({ files }) => (state.files = new Map([...state.files, ...files])),
          signal: building.signal,
        },
      );
    });
    if (building.signal.aborted) return build(file, state);
    state.hasFailed = faults.length > 0;
    state.masks = state.hasFailed ? undefined : compiled!.masks;
    state.files = new Map([[file, stampOf(file)], ...(state.hasFailed ? state.files : []), ...inputs.files]);
    if (state.hasFailed) throw errorOf(faults, file);
    await writeDeclarations(file, declarationsOf(compiled!));
    return compiled!;
  }

  return {
    name: 'mordant',
    enforce: 'pre',

    // Vite's scan does not look into our modules, and finding an import late would reload the page.
    config: () => ({ optimizeDeps: { include: ['mordant/runtime'] } }),

    configureServer(server) {
      builder = new Builder(TASK, true);
      server.httpServer?.once('close', () => builder.close());
    },

    async resolveId(source, importer) {
      if (source.startsWith(CODE_PREFIX) || source.startsWith(SHADER_PREFIX)) return source;
      if (importer?.startsWith(SHADER_PREFIX)) return this.resolve(source, sourceOf(importer));
      if (!IMPORTED.test(source)) return undefined;
      for (const extension of EXTENSIONS) {
        const found = await this.resolve(source.replace(IMPORTED, extension), importer);
        if (!found || !existsSync(found.id)) continue;
        const id = SHADER_PREFIX + found.id + SHADER_SUFFIX;
        if (!imported.has(id) && !isAddress(this.environment, importer))
          imported.set(id, { files: new Map(), hasFailed: false });
        return id;
      }
      return undefined;
    },

    async load(id) {
      if (id.startsWith(CODE_PREFIX))
        return [...imported.values()].find(({ codeModules }) => codeModules?.has(id))?.codeModules!.get(id);
      const state = imported.get(id);
      if (!state) return undefined;
      const file = sourceOf(id);
      const built = build(file, state);
      state.built = built;
      const compiled = await built.finally(() => {
        for (const [input, stamp] of state.files) if (stamp !== '') this.addWatchFile(input);
      });
      for (const warning of compiled.warnings) this.warn(renderPlainly('warning', warning));
      const modules = Object.entries(compiled.code).map(([target, code]) => {
        const text = dataModuleOf(code);
        // An id that changes with the text is never stale in a cache.
        const hash = createHash('sha256').update(text).digest('hex').slice(0, 16);
        return { target, text, id: `${CODE_PREFIX}${hash}/${basename(file).replace(/\W+/g, '-')}-${target}` };
      });
      state.codeModules = new Map(modules.map((module) => [module.id, module.text]));
      return javaScriptOf(compiled, Object.fromEntries(modules.map((module) => [module.target, module.id])));
    },

    async hotUpdate({ type, file, modules }) {
      const { moduleGraph, hot } = this.environment;
      const isNewModule = type === 'create' && MODULE_PATTERN.test(file) && !file.endsWith('.d.ts');
      const mayMend = (id: string): boolean =>
        isNewModule || (type === 'delete' && file === declarationsFileOf(sourceOf(id)));
      const readers = [...imported].filter(
        ([id, { files, hasFailed }]) => files.has(file) || (hasFailed && mayMend(id)),
      );
      if (readers.length === 0) return undefined;
      const stale = await affectedBy(file, readers);
      for (const [, { building }] of stale) building?.abort();
      // A page whose first import failed has nothing that could accept an update.
      if (stale.some(([, { codeModules }]) => !codeModules)) hot.send({ type: 'full-reload' });
      const served = modules.filter((module) => !isOnlyWatched(module));
      return [...new Set([...served, ...stale.flatMap(([id]) => moduleGraph.getModuleById(id) ?? [])])];
    },
  };
}

/**
 * A change to a lock file affects only the modules whose masks it does not keep. So a build's own addition affects none,
 * and someone else's change counts even when both arrive as one event.
 */
async function affectedBy(file: string, readers: [string, Imported][]): Promise<[string, Imported][]> {
  const { keeps, lockIn } = await import('./mask-record.js');
  if (!lockIn(file)) return readers;
  await Promise.allSettled(readers.map(([, { built }]) => built));
  const lock = lockIn(file);
  return readers.filter(([, { masks }]) => !(lock && masks && keeps(lock, masks)));
}

/** A watched JSON file joins Vite's graph, which reloads the page if it changes while it has no importer, as during a build. */
const isOnlyWatched = ({ file, importers }: EnvironmentModuleNode): boolean =>
  file?.endsWith('.json') === true && [...importers].every(({ id }) => id?.startsWith(SHADER_PREFIX));

const sourceOf = (id: string): string => id.slice(SHADER_PREFIX.length, -SHADER_SUFFIX.length);

/**
 * Whether a browser asked for it, and no module imports it. Vite's `server.fs` does not cover a plugin's ids, so building it
 * would run any module on the machine for whoever reaches the server. Vite gives `index.html` as the importer of an address.
 */
const isAddress = ({ mode, config }: Environment, importer: string | undefined): boolean =>
  mode === 'dev' && config.consumer === 'client' && (importer?.endsWith('.html') ?? true);

/** In the form that Vite's overlay shows, with columns from 0. Our own stack would only be in the way. */
function errorOf(faults: readonly Diagnostic[], file: string): Error {
  const { position } = faults.find((fault) => fault.position) ?? {};
  const message = faults.map((fault) => renderPlainly('error', fault)).join('\n\n');
  return Object.assign(new Error(message), {
    stack: '',
    id: position?.file ?? file,
    loc: position && { ...position, column: position.column - 1 },
  });
}

async function writeDeclarations(source: string, text: string): Promise<void> {
  const file = declarationsFileOf(source);
  const present = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : undefined;
  // Version control may have changed the line ends. An installed package is not ours to write in.
  if (present?.replaceAll('\r\n', '\n') !== text && !dirname(file).split('/').includes('node_modules'))
    await writeFiles(headedFile(file, text));
}
