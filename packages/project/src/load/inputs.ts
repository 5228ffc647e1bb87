/** The files that this process's build has read, so that a watcher knows when to run it again. */

import { statSync } from 'node:fs';

export interface Inputs {
  /** Each file with its stamp from before it was read. Files that were looked for but not found are here too. */
  readonly files: Map<string, string>;
  /** The folders that were searched for modules. */
  readonly folders: Set<string>;
}

export const inputs: Inputs = { files: new Map(), folders: new Set() };

/** Fires `input` for each file that is noted. */
export const inputEvents = new EventTarget();

/** A stamp changes with a file's content, and is empty where there is no file. */
export function stampOf(file: string): string {
  const found = statSync(file, { throwIfNoEntry: false });
  return found ? `${found.mtimeMs} ${found.size} ${found.ino}` : '';
}

/** Returns the file. */
export function noteInput(file: string): string {
  inputs.files.set(file, stampOf(file));
  inputEvents.dispatchEvent(new Event('input'));
  return file;
}
