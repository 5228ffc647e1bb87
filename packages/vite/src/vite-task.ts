/** The process in which the plugin builds one module. */

import { serveTask } from '@mordant/project/live/serve-task';
import { compileModule } from './compile-module.js';

await serveTask(compileModule);
