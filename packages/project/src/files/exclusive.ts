/** Keeps other runs out of the folders that this one writes in. */

import { mkdirSync, realpathSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { displayPath } from '../display-path.js';
import { stampOf } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';

/** A lock that has not been renewed for this long was left by a run that was killed. */
const STALE_MILLISECONDS = 10_000;

const [RENEWAL_MILLISECONDS, PAUSE_MILLISECONDS, ATTEMPTS] = [1000, 50, 1200];

type Lock = typeof import('proper-lockfile').lockSync;

const lockIn = (folder: string): string => join(folder, '.mordant-writing');

/**
 * `write` is synchronous, and the lock's library listens for signals, so Ctrl-C takes effect only once it has returned. The
 * library's timer cannot run meanwhile either, so `write` calls `renew` between files.
 */
export async function exclusively(folders: readonly string[], write: (renew: () => void) => void): Promise<void> {
  const { lockSync } = await import('proper-lockfile');
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  const distinct = [...new Set(folders.map((folder) => realpathSync(folder)))].toSorted();
  // The library waits only in its asynchronous form, where a signal can strike while a lock is half taken.
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (runIfFree(lockSync, distinct, () => write(renewerOf(distinct)))) return;
    await setTimeout(PAUSE_MILLISECONDS);
  }
  const names = distinct.map((folder) => displayPath(folder) || '.').join(' or ');
  throw new UsageError(`Other runs have been writing in ${names} for a minute. Let them finish.`);
}

/** A run takes all the locks or none, so two runs never deadlock. */
function runIfFree(lock: Lock, [folder, ...others]: readonly string[], work: () => void): boolean {
  if (folder === undefined) {
    work();
    return true;
  }
  const release = tryLock(lock, folder);
  try {
    return release !== undefined && runIfFree(lock, others, work);
  } finally {
    release?.();
  }
}

function tryLock(lock: Lock, folder: string): (() => void) | undefined {
  try {
    return lock(folder, { lockfilePath: lockIn(folder), stale: STALE_MILLISECONDS });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw error;
  }
}

function renewerOf(folders: readonly string[]): () => void {
  const locks = folders.map(lockIn);
  let [last, stamps] = [Date.now(), locks.map(stampOf).join()];
  return () => {
    if (Date.now() - last < RENEWAL_MILLISECONDS) return;
    // To other runs, one that was suspended looks like one that was killed.
    if (locks.map(stampOf).join() !== stamps)
      throw new UsageError('This run was held up while it wrote, and another took over. Run it again.');
    last = Date.now();
    for (const lock of locks) utimesSync(lock, new Date(last), new Date(last));
    stamps = locks.map(stampOf).join();
  };
}
