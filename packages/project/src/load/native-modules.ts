/**
 * Instruments the author's modules that Node loads by itself: installed packages, which must stay where they lie since
 * they may have native code or files of their own, and whatever is loaded under a computed name.
 */

import Module, { type LoadFnOutput, type ResolveFnOutput, type ResolveHookContext } from 'node:module';
import { MessageChannel } from 'node:worker_threads';
import { AuthorFiles } from './author-files.js';
import { ImportHooks, instrumentOnce } from './import-hooks.js';

/** What Node's types for version 20 leave out. */
interface Loader {
  readonly prototype: {
    readonly parent?: { readonly filename?: string } | null;
    _compile(source: string, file: string, format?: string): unknown;
  };
  registerHooks?(hooks: {
    resolve(
      specifier: string,
      context: ResolveHookContext,
      next: (specifier: string, context: ResolveHookContext) => ResolveFnOutput,
    ): ResolveFnOutput;
    load(url: string, context: object, next: (url: string, context: object) => LoadFnOutput): LoadFnOutput;
  }): void;
}

const loader = Module as unknown as Loader;
const { port1, port2 } = new MessageChannel();
const authorFiles = new AuthorFiles(port1);
let hasImportHooks = false;

// Node 20 has no public hook on `require`. This is the method that Babel's and Istanbul's loaders replace.
const compile = loader.prototype['_compile'];
loader.prototype['_compile'] = function (source, file, format) {
  authorFiles.noteLoad(file, this.parent?.filename ?? '');
  const sourceType = format === 'module' || format === 'commonjs' ? format : 'unambiguous';
  const text = authorFiles.needsInstrumenting(file) ? instrumentOnce(file, source, sourceType) : source;
  return compile.call(this, text, file, format);
};

/** From now on, what these files load is instrumented. Hooks on `import` take time, so they start only if needed. */
export function instrumentLoadsOf(files: readonly string[], { mayImport }: { mayImport: boolean }): void {
  for (const file of files) authorFiles.add(file, false);
  if (mayImport && !hasImportHooks) registerImportHooks();
  hasImportHooks ||= mayImport;
}

/** Node 22.15 brought `registerHooks`, and Node 26 warns of `register`. */
function registerImportHooks(): void {
  if (!loader.registerHooks)
    return Module.register(new URL('module-hooks.js', import.meta.url), { data: port2, transferList: [port2] });
  const hooks = new ImportHooks(authorFiles);
  loader.registerHooks({
    resolve: (specifier, context, next) =>
      hooks.afterResolve(next(specifier, hooks.beforeResolve(specifier, context)), context),
    load: (url, context, next) => hooks.afterLoad(next(url, context), url),
  });
}
