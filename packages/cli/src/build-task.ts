/** The process of one run of `build --watch` or `export --watch`. */

import { runToEnd } from '@mordant/project/live/builder';
import { serveTask } from '@mordant/project/live/serve-task';
import { build } from './commands/build.js';
import { exportTo } from './commands/export.js';
import type { BuildRequest } from './commands/watch.js';

await serveTask<BuildRequest, number>(async ({ command, paths, options }, send) =>
  send(await (command === 'build' ? build(paths, options, runToEnd) : exportTo(paths, options, runToEnd))),
);
