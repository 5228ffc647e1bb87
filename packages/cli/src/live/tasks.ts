import { build } from '../commands/build.js';
import { buildForPreview, buildStudio } from '../preview/build.js';
import { compileModule } from '../vite/compile-module.js';
import { runToEnd } from './builder.js';

/** What a `Builder` can run. Each throws a `ShaderError` or a `UsageError` for what is wrong. */
export const TASKS = {
  build: async (
    { paths, options }: { paths: readonly string[]; options: Parameters<typeof build>[1] },
    send: (status: number) => void,
  ): Promise<void> => send(await build(paths, options, runToEnd)),
  compileModule,
  buildForPreview,
  buildStudio,
};
