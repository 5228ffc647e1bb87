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

/** The configs that some of the modules have above them, apart from the one in use, each with its modules. */
export async function otherConfigsOf(
  { search }: FoundConfig,
  inputs: readonly string[],
  modules: readonly string[],
): Promise<{ config: Config; file: string; modules: string[] }[]> {
  if (!search) return [];
  const searched = inputs.map((input) => realpathSync(folderOf(input)) + sep);
  const isSearched = (folder: string): boolean => searched.some((input) => (folder + sep).startsWith(input));
  const folders = [...new Set(modules.map((module) => dirname(module)))];
  const fileOf = new Map(
    folders.map((folder) => [
      folder,
      firstConfigIn([...foldersFrom(folder).filter(isSearched), ...foldersOfPackage(folder)]),
    ]),
  );
  const inUse = search.file && realpathSync(search.file);
  const others = [];
  for (const file of new Set(fileOf.values())) {
    if (file === undefined || realpathSync(file) === inUse) continue;
    const config = await (await import('./read-config.js')).readConfig(file);
    others.push({ config, file, modules: modules.filter((module) => fileOf.get(dirname(module)) === file) });
  }
  return others;
}

const firstConfigIn = (folders: readonly string[]): string | undefined =>
  [...new Set(folders)]
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .find((candidate) => existsSync(noteInput(candidate)));

const folderOf = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? resolve(path) : dirname(resolve(path));
