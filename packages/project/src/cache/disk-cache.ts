/** The cache on disk. It is only an optimisation: whatever goes wrong with it, the build continues without it. */

import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import type { CacheStore } from '@mordant/compiler';

const MAX_BYTES = 512 * 2 ** 20;

/** A key's first hexadecimal digit names its folder, so that a small build need not list the whole cache to trim it. */
const SHARDS = 16;

const CHECKSUM_BYTES = 32;

/** Matches an entry, or one that a build was still writing. No other file is ever removed. */
const OUR_FILE = /^[\da-f]{64}\.(?:entry|[\da-f-]{36})$/;

function sha256(parts: readonly (string | Uint8Array)[]): Buffer {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(part);
  return hash.digest();
}

export const digest: CacheStore['digest'] = (...parts) => sha256(parts).toString('hex');

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export class DiskCache implements CacheStore {
  readonly digest = digest;
  private readonly grown = new Set<string>();

  /** Entries written under another `identity` are never read. */
  constructor(
    private readonly folder: string,
    private readonly identity: string,
    private readonly maxBytes = MAX_BYTES,
  ) {}

  read(key: string): unknown {
    const { name, file } = this.locate(key);
    return attempt(() => {
      const bytes = readFileSync(file);
      const content = bytes.subarray(CHECKSUM_BYTES);
      if (!sha256([name, content]).equals(bytes.subarray(0, CHECKSUM_BYTES))) return undefined;
      attempt(() => utimesSync(file, new Date(), new Date()));
      return deserialize(content) as unknown;
    });
  }

  /** Entries are written atomically, so builds may run side by side without the cost of a lock. */
  write(key: string, entry: unknown): void {
    const { name, shard, file } = this.locate(key);
    const draft = join(shard, `${name}.${randomUUID()}`);
    attempt(() => {
      if (!this.grown.has(shard)) mkdirSync(shard, { recursive: true });
      this.grown.add(shard);
      const content = serialize(entry);
      try {
        writeFileSync(draft, Buffer.concat([sha256([name, content]), content]));
        renameSync(draft, file);
      } catch {
        // Half an entry must not take the last room on a disk from the bundle.
        rmSync(draft);
      }
    });
  }

  /** Evicts the least recently used entries, until the cache fits its size again. */
  trim(): void {
    for (const shard of this.grown) attempt(() => trimShard(shard, this.maxBytes / SHARDS));
  }

  private locate(key: string): { name: string; shard: string; file: string } {
    const name = digest(this.identity, key);
    const shard = join(this.folder, name[0]!);
    return { name, shard, file: join(shard, `${name}.entry`) };
  }
}

function trimShard(shard: string, maxBytes: number): void {
  const files = readdirSync(shard)
    .filter((name) => OUR_FILE.test(name))
    .flatMap((name) => {
      const path = join(shard, name);
      const found = statSync(path, { throwIfNoEntry: false });
      return found ? [{ path, size: found.size, used: found.mtimeMs }] : [];
    });
  let total = 0;
  for (const { path, size } of files.toSorted((a, b) => b.used - a.used)) {
    total += size;
    if (total > maxBytes) rmSync(path, { force: true });
  }
}
