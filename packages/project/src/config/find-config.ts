import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Config } from '@mordant/compiler';
import { foldersFrom, foldersOfPackage } from '../find-upwards.js';
import { noteInput } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';

const NAMES = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `mordant.config.${extension}`);

export interface ConfigOption {
  /** False turns the search off. */
  readonly config?: string | false | undefined;
}

/** A config with its paths made absolute. */
export interface FoundConfig extends Config {
  /** Undefined where there is none. */
  readonly file?: string | undefined;
  /** Whether an option chose the config, so that it applies to every module. */
  readonly isChosen?: boolean;
}

/** The run's config. The search starts at the folder that holds all the inputs, so their order does not matter. */
export async function findConfig(paths: readonly string[], { config }: ConfigOption): Promise<FoundConfig> {
  if (config === false) return { isChosen: true };
  if (config !== undefined) {
    if (!statSync(config, { throwIfNoEntry: false })?.isFile()) throw new UsageError(`There is no file ${config}.`);
    return { ...(await configAt(resolve(config))), isChosen: true };
  }
  const folders = paths.map(folderOf);
  const common = foldersFrom(folders[0] ?? process.cwd()).find((above) => folders.every((one) => isWithin(one, above)));
  const file = (common && configAbove(common, [])) ?? configAbove(process.cwd(), []);
  return file === undefined ? {} : configAt(file);
}

export async function configAt(file: string): Promise<FoundConfig> {
  return { ...(await (await import('./read-config.js')).readConfig(file)), file: realpathSync(file) };
}

/** The nearest, as far up as the package's root, the current folder or one of `tops`, whichever is highest. */
export function configAbove(folder: string, tops: readonly string[]): string | undefined {
  const limits = [foldersOfPackage(folder).at(-1)!, process.cwd(), ...tops];
  return foldersFrom(folder)
    .filter((candidate) => limits.some((limit) => isWithin(candidate, limit)))
    .flatMap((candidate) => NAMES.map((name) => join(candidate, name)))
    .find((candidate) => existsSync(noteInput(candidate)));
}

const isWithin = (folder: string, above: string): boolean => join(folder, sep).startsWith(join(above, sep));

export const folderOf = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? resolve(path) : dirname(resolve(path));
