/** What the manifest of an earlier build says. */

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MANIFEST_FILE } from '@mordant/export';
import type { Manifest, ShaderManifest } from '@mordant/format';
import { getOrInsert } from '@mordant/ir';
import { stampOf } from '../load/inputs.js';

export type Painted = Pick<ShaderManifest, 'name' | 'masks'>;

export interface PreviousBundle {
  /** The files that Mordant wrote, with the manifest. */
  readonly files: ReadonlySet<string>;
  readonly shaders: readonly Painted[];
}

const NONE: PreviousBundle = { files: new Set(), shaders: [] };

/** Bundles are cached by the stamps of their manifests, which can run to megabytes. */
const known = new Map<string, PreviousBundle>();

export function previousBundle(folder: string): PreviousBundle {
  const file = join(folder, MANIFEST_FILE);
  try {
    const stamp = stampOf(file);
    return getOrInsert(known, stamp, () => parse(new TextDecoder().decode(readFileSync(file))));
  } catch {
    // Without a manifest of ours, nothing in the folder is known to be ours.
    return NONE;
  }
}

function parse(text: string): PreviousBundle {
  const { formatVersion, target, files, shaders } = JSON.parse(text) as Manifest;
  if (typeof formatVersion !== 'number' || typeof target !== 'string') return NONE;
  return {
    files: new Set([MANIFEST_FILE, ...files.filter(isInFolder)]),
    shaders: shaders.map(({ name, masks }) => ({ name, masks: [...masks] })),
  };
}

const isInFolder = (name: unknown): boolean =>
  typeof name === 'string' && name === basename(name) && !/^\.*$/.test(name);
