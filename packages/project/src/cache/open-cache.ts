import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { digest, DiskCache } from './disk-cache.js';

/** Undefined where there is no place for a cache, or where this compiler's identity cannot be found. */
export function openCache(folder: string | undefined): DiskCache | undefined {
  try {
    return new DiskCache(resolve(folder || (projectCache(process.cwd()) ?? userCache())), compilerIdentity());
  } catch {
    return undefined;
  }
}

/** The folder where other build tools keep their caches, and which version control already ignores. */
function projectCache(folder: string): string | undefined {
  if (existsSync(join(folder, 'node_modules')) && existsSync(join(folder, 'package.json')))
    return join(folder, 'node_modules', '.cache', 'mordant');
  return dirname(folder) === folder ? undefined : projectCache(dirname(folder));
}

function userCache(): string {
  const usual = process.platform === 'darwin' ? 'Library/Caches' : '.cache';
  return join(process.env.XDG_CACHE_HOME || process.env.LOCALAPPDATA || join(homedir(), usual), 'mordant');
}

/**
 * A digest of the compiler's code, since a patched copy or one from git keeps its version number. The JavaScript engine
 * counts too: constants are folded with its arithmetic, and entries are in its format.
 */
function compilerIdentity(): string {
  const pathOf = (specifier: string): string => fileURLToPath(import.meta.resolve(specifier));
  const packages = join(pathOf('mordant'), '../../..');
  const code = readdirSync(packages, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js'))
    .toSorted()
    .map((file) => join(packages, file));
  const files = [pathOf('mordant/package.json'), ...code];
  return digest(process.versions.v8, process.arch, ...files.map((file) => readFileSync(file)));
}
