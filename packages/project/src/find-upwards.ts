import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A folder and all those above it, nearest first. */
export function foldersFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersFrom(parent)];
}

/** A folder and those above it, as far as the root of its package. Outside a package it is the folder alone. */
export function foldersOfPackage(folder: string): string[] {
  const upwards = foldersFrom(folder);
  const root = upwards.findIndex((candidate) => existsSync(join(candidate, 'package.json')));
  return upwards.slice(0, Math.max(root, 0) + 1);
}
