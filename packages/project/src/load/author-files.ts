import { fileURLToPath } from 'node:url';
import { receiveMessageOnPort, type MessagePort } from 'node:worker_threads';

/** The command line is built into one file in `dist/cli/src`. */
export const MORDANT_FOLDER = fileURLToPath(new URL('../..', import.meta.url));

/**
 * The files that an author's modules lead to, as against those that Mordant loads for itself. Node may run the hooks on
 * `import` in a thread of their own, so there are two of these, which keep each other up to date.
 */
export class AuthorFiles {
  /** For each file, whether it still needs instrumenting. A bundle does not. */
  private readonly files = new Map<string, boolean>();

  constructor(private readonly twin: MessagePort) {}

  add(file: string, isRaw: boolean): void {
    this.files.set(file, isRaw);
    this.twin.postMessage([file, isRaw], []);
  }

  has(file: string): boolean {
    for (let sent; (sent = receiveMessageOnPort(this.twin));) this.files.set(...(sent.message as [string, boolean]));
    return this.files.has(file);
  }

  /** A file that an author's file loads counts as the author's too. */
  noteLoad(file: string, loader: string): void {
    if (file !== '' && this.has(loader) && !file.startsWith(MORDANT_FOLDER)) this.add(file, true);
  }

  needsInstrumenting(file: string): boolean {
    return this.has(file) && this.files.get(file)!;
  }
}
