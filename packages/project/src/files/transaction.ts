/**
 * Changes files all together or not at all. Each new file is first written in full under a hidden name, so a full disk
 * changes nothing. Then they are renamed into place in order, and if one rename fails, the others are undone.
 */

import { chmodSync, existsSync, lstatSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { displayPath } from '../display-path.js';
import { UsageError } from '../usage-error.js';
import { exchange } from './exchange.js';
import { exclusively } from './exclusive.js';

const STAGING_PREFIX = '.mordant-staging';

/** A step makes a change, and returns a function that undoes it. */
type Step = () => () => void;

export class Transaction {
  private readonly steps: Step[] = [];
  private readonly sequels: (() => void)[] = [];
  private readonly stagings = new Map<string, string>();
  private drafts = 0;

  /** `renew` tells other runs that this one is still at work. */
  private constructor(readonly renew: () => void) {}

  /** `plan` runs while no other run writes in the folders, so what it reads there stays true. */
  static run(folders: readonly string[], plan: (transaction: Transaction) => void): Promise<void> {
    return exclusively(folders, (renew) => {
      const transaction = new Transaction(renew);
      try {
        folders.forEach(removeStagings);
        plan(transaction);
        transaction.commit();
      } finally {
        for (const staging of transaction.stagings.values()) removeStaging(staging);
      }
    }).catch((error: unknown) => Promise.reject(explain(error, folders.at(-1)!)));
  }

  /** A free name on the same disk as `destination`. Whatever is still under that name at the end is removed. */
  draftFor(destination: string): string {
    const folder = dirname(destination);
    if (!this.stagings.has(folder)) this.stagings.set(folder, mkdtempSync(join(folder, `${STAGING_PREFIX}-`)));

    return join(this.stagings.get(folder)!, String(this.drafts++));
  }

  /** A step may add more, which come last. */
  add(step: Step): void {
    this.steps.push(step);
  }

  /** For work that follows a success, and that the result does not depend on. */
  afterwards(sequel: () => void): void {
    this.sequels.push(sequel);
  }

  write(destination: string, content: string | Uint8Array): void {
    const [draft, present] = [this.draftFor(destination), lstatSync(destination, { throwIfNoEntry: false })];
    this.renew();
    writeFileSync(draft, content, { flush: true });
    if (present?.isFile()) chmodSync(draft, present.mode);
    this.add(() => putInPlace(draft, destination));
  }

  remove(path: string): void {
    const aside = this.draftFor(path);
    this.add(() => putInPlace(path, aside));
  }

  private commit(): void {
    const undos: (() => void)[] = [];
    try {
      for (const step of this.steps) {
        this.renew();
        undos.unshift(step());
      }
    } catch (error) {
      for (const undo of undos) undo();
      throw error;
    }
    for (const sequel of this.sequels) sequel();
  }
}

/** Returns a function that undoes the change. */
export function putInPlace(draft: string, destination: string): () => void {
  if (!existsSync(destination)) {
    renameSync(draft, destination);
    return () => renameSync(destination, draft);
  }
  exchange(draft, destination);
  return () => exchange(draft, destination);
}

/** Removes the staging folders of runs that were killed. */
export function removeStagings(folder: string): void {
  for (const name of readdirSync(folder)) if (name.startsWith(STAGING_PREFIX)) removeStaging(join(folder, name));
}

function removeStaging(staging: string): void {
  try {
    rmSync(staging, { recursive: true, force: true });
  } catch {
    // On Windows a virus scanner may hold a file. That is no reason to fail, and the next run tries again.
  }
}

/** The system's message names a hidden draft, or no file at all. */
function explain(error: unknown, folder: string): unknown {
  const { syscall, path = folder, message } = error as NodeJS.ErrnoException;
  if (syscall === undefined) return error;
  const place = displayPath(path.replace(/[\\/]?\.mordant-(?:staging|writing).*/s, '')) || '.';
  return new UsageError(`Cannot write in ${place}, so nothing has changed (${message.split(',')[0]}).`);
}
