/** The process of one build of `build --watch`. */

import { runToEnd } from '@mordant/project/live/builder';
import { serveTask } from '@mordant/project/live/serve-task';
import { build } from './commands/build.js';
import type { BuildRequest } from './commands/watch.js';

await serveTask<BuildRequest, number>(async ({ paths, options }, send) => send(await build(paths, options, runToEnd)));
