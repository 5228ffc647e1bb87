import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import type { Config } from '@mordant/compiler';
import { foldersFrom, foldersOfPackage } from '../find-upwards.js';
import { noteInput } from '../load/inputs.js';
import { displayPath } from '../output/text.js';
import { UsageError } from '../usage-error.js';

const NAMES = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `mordant.config.${extension}`);

export interface ConfigOption {
  /** False turns the search off. */
  readonly config?: string | false | undefined;
}

export interface FoundConfig extends Config {
  /** Where it was searched for, and not named: the file that was found, if any. */
  readonly search?: { readonly file: string | undefined };
}

/** With its paths made absolute. The search starts at the first input, so that budgets hold wherever a command is run. */
export async function findConfig(paths: readonly string[], { config }: ConfigOption): Promise<FoundConfig> {
  if (config === false) return {};
  if (config !== undefined && !statSync(config, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`There is no file ${config}.`);
  const file = config ?? firstConfigIn([...paths.slice(0, 1).map(folderOf), process.cwd()].flatMap(foldersOfPackage));
  const read = file === undefined ? {} : await (await import('./read-config.js')).readConfig(resolve(file));
  return config === undefined ? { ...read, search: { file } } : read;
}

/** One run has one config. A module that has another of its own would escape that one's budgets, so it is refused. */
export function checkOneConfig({ search }: FoundConfig, inputs: readonly string[], modules: readonly string[]): void {
  if (!search) return;
  const inUse = search.file && realpathSync(search.file);
  const searched = inputs.map((input) => realpathSync(folderOf(input)) + sep);
  for (const [folder, module] of new Map(modules.map((file) => [dirname(file), file]))) {
    const withinInputs = foldersFrom(folder).filter((above) =>
      searched.some((input) => (above + sep).startsWith(input)),
    );
    const own = firstConfigIn([...withinInputs, ...foldersOfPackage(folder)]);
    if (own === undefined || realpathSync(own) === inUse) continue;
    throw new UsageError(
      `${displayPath(module)} has the config ${displayPath(own)}, but this run uses ${inUse ? displayPath(inUse) : 'none'}. Give it a run of its own, or choose one config for all with --config.`,
    );
  }
}

const firstConfigIn = (folders: readonly string[]): string | undefined =>
  [...new Set(folders)]
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((candidate) => existsSync(noteInput(candidate)));

const folderOf = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? resolve(path) : dirname(resolve(path));
