import { existsSync, readFileSync } from 'node:fs';
import type { Writer } from '@mordant/dsl';

const INSTALLED = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

/** An installed file is shader code if it imports Mordant, or if its package depends on it. Any other is a library's. */
export function writerOf(file: string, source: string): Writer {
  const [folder] = INSTALLED.exec(file) ?? [];
  return !folder || /['"]mordant['"/]/.test(source) || dependsOnMordant(folder) ? 'author' : 'library';
}

export function dependsOnMordant(packageFolder: string): boolean {
  const manifest = `${packageFolder}/package.json`;
  return existsSync(manifest) && /"mordant"\s*:/.test(readFileSync(manifest, 'utf8'));
}
