/** The hooks on `import` for a Node without `registerHooks`, which runs them in a thread. */

import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import type { MessagePort } from 'node:worker_threads';
import { AuthorFiles } from './author-files.js';
import { ImportHooks } from './import-hooks.js';

let hooks: ImportHooks;

export const initialize: InitializeHook<MessagePort> = (port) => void (hooks = new ImportHooks(new AuthorFiles(port)));

export const resolve: ResolveHook = async (specifier, context, next) =>
  hooks.afterResolve(await next(specifier, hooks.beforeResolve(specifier, context)), context);

export const load: LoadHook = async (url, context, next) => hooks.afterLoad(await next(url, context), url);
