/** Puts bundles on disk without losing anything: not the last good bundle, and not a file that someone else wrote. */

import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MANIFEST_FILE, type Bundle, type Compilation } from '@mordant/compiler';
import type { Manifest, ShaderManifest } from '@mordant/runtime';
import { UsageError } from '../usage-error.js';

interface Destination {
  readonly folder: string;
  readonly bundle: Bundle;
  /** The files that the previous build wrote there. */
  readonly previous: ReadonlySet<string>;
  /** The bundle's files that are not there yet. The rest keep their dates, so that a host's build skips them too. */
  readonly changed: Bundle['files'];
}

export function writeBundles(out: string, bundles: Compilation['bundles']): void {
  const destinations = Object.entries(bundles).map(([target, bundle]) => inspect(join(out, target), bundle));
  const staged = new Map<Destination, string>();
  try {
    // All that can fail for want of room or permission happens before the first old file is replaced.
    for (const destination of destinations) {
      mkdirSync(destination.folder, { recursive: true });
      const staging = mkdtempSync(join(destination.folder, '.staging-'));
      staged.set(destination, staging);
      for (const [name, content] of destination.changed) writeFileSync(join(staging, name), content);
    }
    for (const [destination, staging] of staged) commit(destination, staging);
  } finally {
    for (const staging of staged.values()) rmSync(staging, { recursive: true, force: true });
  }
}

function inspect(folder: string, bundle: Bundle): Destination {
  const previous = previousFiles(folder);
  const changed = new Map([...bundle.files].filter(([name, content]) => !holds(join(folder, name), content)));
  for (const name of changed.keys()) {
    const path = join(folder, name);
    if (previous.has(name) || !existsSync(path)) continue;
    throw new UsageError(
      `${path} would be overwritten, but no earlier build lists it. Move it away, or choose another --out.`,
    );
  }
  // Where names ignore case, a stale file may be the same file as a new one, which its removal would take along.
  const stale = new Set([...previous].filter((name) => !bundle.files.has(name)).map(folded));
  const isRenamed = stale.size > 0 && [...bundle.files.keys()].some((name) => stale.has(folded(name)));
  return { folder, bundle, previous, changed: isRenamed ? bundle.files : changed };
}

const folded = (name: string): string => name.normalize().toLowerCase();

function holds(path: string, content: string | Uint8Array): boolean {
  const bytes = Buffer.from(content);
  return statSync(path, { throwIfNoEntry: false })?.size === bytes.length && readFileSync(path).equals(bytes);
}

function previousFiles(folder: string): Set<string> {
  let manifest: { formatVersion?: unknown; files?: unknown } | null;
  try {
    manifest = JSON.parse(withoutShaders(readFileSync(join(folder, MANIFEST_FILE))));
  } catch {
    // Without a readable manifest, nothing in the folder is known to be ours.
    return new Set();
  }
  if (typeof manifest?.formatVersion !== 'number' || !Array.isArray(manifest.files)) return new Set();
  const isInFolder = (name: unknown): name is string =>
    typeof name === 'string' && name === basename(name) && !/^\.*$/.test(name);
  return new Set([MANIFEST_FILE, ...manifest.files.filter(isInFolder)]);
}

/** Undefined without a manifest that can be read. */
export function shadersOfBundle(folder: string): readonly ShaderManifest[] | undefined {
  try {
    const { shaders } = JSON.parse(new TextDecoder().decode(readFileSync(join(folder, MANIFEST_FILE)))) as Manifest;
    return shaders.every(({ masks }) => Array.isArray(masks)) ? shaders : undefined;
  } catch {
    // Writing the bundle refuses to replace a manifest that is not ours.
    return undefined;
  }
}

/** The list of files comes before the shaders, whose descriptions can run to megabytes. */
function withoutShaders(manifest: Buffer): string {
  const end = manifest.indexOf('],"shaders":');
  return end === -1 ? new TextDecoder().decode(manifest) : `${new TextDecoder().decode(manifest.subarray(0, end))}]}`;
}

/** The manifest is last among a bundle's files, so it never names one that is not there yet. */
function commit({ folder, bundle, previous, changed }: Destination, staging: string): void {
  // Stale files go first: where names ignore case, one of them may be the same file as a new one.
  for (const name of previous) if (!bundle.files.has(name)) rmSync(join(folder, name), { force: true });
  for (const name of changed.keys()) renameSync(join(staging, name), join(folder, name));
}
