/** The steps of Node's hooks on `import`, apart from how they wait for the next hook. */

import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from 'node:module';
import { fileURLToPath } from 'node:url';
import { loaderHooks } from '@mordant/dsl';
import type { ParserOptions } from 'oxc-parser';
import type { AuthorFiles } from './author-files.js';
import { OWN_PACKAGE } from './find-modules.js';
import { instrument, withInlineMap } from './instrument/instrument.js';

const fileOf = (url: string | undefined): string => (url?.startsWith('file:') ? fileURLToPath(url) : '');

export class ImportHooks {
  constructor(private readonly files: AuthorFiles) {}

  beforeResolve(specifier: string, context: ResolveHookContext): ResolveHookContext {
    const meansThisCopy = OWN_PACKAGE.test(specifier) && this.files.has(fileOf(context.parentURL));
    return meansThisCopy ? { ...context, parentURL: import.meta.url } : context;
  }

  afterResolve(resolved: ResolveFnOutput, { parentURL }: ResolveHookContext): ResolveFnOutput {
    this.files.noteLoad(fileOf(resolved.url), fileOf(parentURL));
    return resolved;
  }

  /** CommonJS is left for when it is compiled, since Node finds its exports by their form in the text. */
  afterLoad(loaded: LoadFnOutput, url: string): LoadFnOutput {
    const file = fileOf(url);
    if (loaded.format !== 'module' || !this.files.needsInstrumenting(file)) return loaded;
    return { ...loaded, source: instrumentOnce(file, Buffer.from(loaded.source as string).toString(), 'module') };
  }
}

/** An ES module that `require` loads may pass both this hook and that on compiling. */
export const instrumentOnce = (file: string, source: string, sourceType: ParserOptions['sourceType']): string =>
  source.includes(loaderHooks.globalName) ? source : withInlineMap(instrument(file, source, { sourceType }));
