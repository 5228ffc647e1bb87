/** The process in which a `Builder` runs one task. */

import { Console } from 'node:console';
import { once } from 'node:events';
import type { Diagnostic } from '@mordant/ir';
import { inputEvents, inputs } from '../load/inputs.js';
import { startBundler } from '../load/start-bundler.js';
import type { Message, Task } from './builder.js';

/** Waits for the request, runs the task, and exits. */
export async function serveTask<Request, Result>(task: Task<Request, Result>): Promise<never> {
  globalThis.console = new Console(process.stderr);
  process.once('disconnect', () => process.exit());
  startBundler();
  const [{ request }] = (await once(process, 'message')) as [{ request: Request }];
  // The author's code may never end, so the watcher must know beforehand which files' edits could fix that.
  let notice: NodeJS.Immediate | undefined;
  inputEvents.addEventListener('input', () => {
    clearImmediate(notice);
    notice = setImmediate(() => void send({ inputs }));
  });
  // An open channel would keep the process alive while a module awaits a promise that never settles.
  process.channel!.unref();
  const faults = await task(request, (result) => send({ result })).then(() => [], faultsOf);
  await send({ inputs, faults });
  process.exit();
}

/** Sending is awaited, since a long message is only written while the task is not computing. */
const send = (message: Message): Promise<void> => new Promise((resolve) => process.send!(message, () => resolve()));

function faultsOf(error: unknown): Diagnostic[] {
  const { diagnostics, message } = error as { diagnostics?: Diagnostic[]; message: string };
  return diagnostics ?? [{ code: 'usage', message, fix: 'Correct that, and save again.' }];
}
