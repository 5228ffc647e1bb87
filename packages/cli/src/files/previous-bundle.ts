/** What the manifest of an earlier build says. */

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MANIFEST_FILE } from '@mordant/compiler';
import type { Manifest, ShaderManifest } from '@mordant/runtime';

export function previousFiles(folder: string): Set<string> {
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
