import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A folder and those above it, as far as the root of its package. Outside a package it is the folder alone. */
export function foldersOfPackage(folder: string): string[] {
  const upwards = [folder];
  while (!existsSync(join(upwards.at(-1)!, 'package.json'))) {
    const parent = dirname(upwards.at(-1)!);
    if (parent === upwards.at(-1)) return [folder];
    upwards.push(parent);
  }
  return upwards;
}
