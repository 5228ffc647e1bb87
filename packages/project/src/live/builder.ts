/**
 * Runs each build of a long-lived command in a process of its own. Node never unloads a module, and an author's code may
 * loop, exit or change globals, so only a new process gives what a first build would.
 */

import { fork, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { Diagnostic } from '@mordant/ir';
import type { Inputs } from '../load/inputs.js';

/** A task hands over each result as soon as it has it. It reports errors by a `ShaderError` or a `UsageError`. */
export type Task<Request, Result> = (request: Request, send: (result: Result) => Promise<void>) => Promise<void>;

export interface Outcome {
  readonly inputs: Inputs;
  /** Empty after a success. */
  readonly faults: readonly Diagnostic[];
}

export type Message = { readonly result: unknown } | { readonly inputs: Inputs } | Outcome;

export interface RunOptions<Result> {
  onResult?(this: void, result: Result): void;
  /** Receives the files and folders that the task has read so far. */
  onInputs?(this: void, inputs: Inputs): void;
  /** Stops the task, unless it has called `runToEnd`. */
  readonly signal?: AbortSignal;
}

export class Builder<Request, Result> {
  /** A process that is started early, so that it has loaded the compiler by the time that it is needed. */
  private spare: ChildProcess | undefined;
  private readonly running = new Set<ChildProcess>();

  /** `entry` is a module that calls `serveTask`. With `keepsSpare`, the next build starts at once. */
  constructor(
    private readonly entry: URL,
    private readonly keepsSpare: boolean,
  ) {}

  run(request: Request, { onResult, onInputs, signal }: RunOptions<Result>): Promise<Outcome> {
    const child = this.spare?.connected ? this.spare : start(this.entry);
    this.spare = undefined;
    this.running.add(child);
    child.ref();
    child.channel?.ref();
    signal?.addEventListener('abort', () => child.kill());
    return new Promise<Outcome>((resolve) => {
      let inputs: Inputs = { files: new Map(), folders: new Set() };
      const stopped = (reason: unknown): void => resolve({ inputs, faults: [describeStop(reason)] });
      child.on('message', (message: Message) => {
        if ('result' in message) onResult?.(message.result as Result);
        else if ('faults' in message) resolve(message);
        else {
          ({ inputs } = message);
          onInputs?.(inputs);
        }
      });
      child.on('error', stopped).on('close', (status, cause) => stopped(cause ?? `status ${status}`));
      child.send({ request });
    }).finally(() => {
      if (this.running.delete(child) && this.keepsSpare) this.spare ??= idle(start(this.entry));
    });
  }

  close(): void {
    for (const child of this.running) child.kill();
    this.running.clear();
    this.spare?.kill();
  }
}

/** A task calls this after the author's code has run and before it writes, so that it is never stopped half way. */
export function runToEnd(): void {
  process.on('SIGTERM', () => {});
}

// The parent process's flags, such as a debugger's port, must not reach the build.
const start = (entry: URL): ChildProcess =>
  fork(fileURLToPath(entry), {
    serialization: 'advanced',
    execArgv: [],
    stdio: ['ignore', 1, 2, 'ipc'],
  });

/** An idle child must not keep its parent running. It ends when the parent does. */
function idle(child: ChildProcess): ChildProcess {
  child.unref();
  child.channel?.unref();
  return child;
}

const describeStop = (reason: unknown): Diagnostic => ({
  code: 'module',
  message: `The build stopped early (${String(reason)}).`,
  fix: 'Look for a module that exits, or that runs out of memory.',
});
