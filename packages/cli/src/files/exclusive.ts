import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { displayPath } from '../output/text.js';
import { UsageError } from '../usage-error.js';

/** A lock this old was left by a run that was killed. */
const STALE_MILLISECONDS = 10_000;

const [ATTEMPTS, PAUSE_MILLISECONDS] = [1200, 50];

/**
 * Runs `write` while no other run writes in `folder`, with an empty staging folder in there. `write` is synchronous, and the
 * lock's library listens for signals, so Ctrl-C takes effect only once it has returned and all is tidied away.
 */
export async function exclusively<T>(folder: string, write: (staging: string) => T): Promise<T> {
  mkdirSync(folder, { recursive: true });
  const release = await acquire(folder);
  const staging = join(folder, '.mordant-staging');
  try {
    rmSync(staging, { recursive: true, force: true });
    mkdirSync(staging);
    return write(staging);
  } finally {
    rmSync(staging, { recursive: true, force: true });
    release();
  }
}

/** The library waits only in its asynchronous form, where a signal can strike while the lock is half taken or half freed. */
async function acquire(folder: string): Promise<() => void> {
  const { lockSync } = await import('proper-lockfile');
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return lockSync(folder, { lockfilePath: join(folder, '.mordant-writing'), stale: STALE_MILLISECONDS });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      await setTimeout(PAUSE_MILLISECONDS);
    }
  }
  throw new UsageError(`Other runs have been writing in ${displayPath(folder) || '.'} for a minute. Let them finish.`);
}
