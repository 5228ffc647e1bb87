/** The process in which a `Builder` runs one task. */

import { Console } from 'node:console';
import { once } from 'node:events';
import type { Diagnostic } from '@mordant/ir';
import type { Message, Tasks } from './live/builder.js';
import { TASKS } from './live/tasks.js';
import { inputEvents, inputs } from './load/inputs.js';
import { startBundler } from './load/start-bundler.js';

type Task = (request: unknown, send: (result: unknown) => Promise<void>) => Promise<void>;

globalThis.console = new Console(process.stderr);
process.once('disconnect', () => process.exit());
startBundler();

/** It waits, since a long message leaves only while the task is not computing. */
const send = (message: Message): Promise<void> => new Promise((resolve) => process.send!(message, () => resolve()));

function faultsOf(error: unknown): Diagnostic[] {
  const { diagnostics, message } = error as { diagnostics?: Diagnostic[]; message: string };
  return diagnostics ?? [{ code: 'usage', message, fix: 'Correct that, and save again.' }];
}

const [{ task, request }] = (await once(process, 'message')) as [{ task: keyof Tasks; request: unknown }];
// The author's code may never end, so the watcher has to know before it runs which edits can mend that.
let notice: NodeJS.Immediate | undefined;
inputEvents.addEventListener('input', () => {
  clearImmediate(notice);
  notice = setImmediate(() => void send({ inputs }));
});
// An open channel would hide that a module waits for something which never comes.
process.channel!.unref();
const faults = await (TASKS[task] as Task)(request, (result) => send({ result })).then(() => [], faultsOf);
await send({ inputs, faults });
process.exit();
