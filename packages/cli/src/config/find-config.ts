import { existsSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Config } from '@mordant/compiler';
import { foldersOfPackage } from '../find-upwards.js';
import { noteInput } from '../load/inputs.js';
import { UsageError } from '../usage-error.js';

const NAMES = ['ts', 'mts', 'js', 'mjs'].map((extension) => `mordant.config.${extension}`);

export interface ConfigOption {
  /** False turns the search off. */
  readonly config?: string | false | undefined;
}

/** With its paths made absolute. The search starts at the first input, so that budgets hold wherever a command is run. */
export async function findConfig(paths: readonly string[], { config }: ConfigOption): Promise<Config> {
  if (config === false) return {};
  if (config !== undefined && !statSync(config, { throwIfNoEntry: false })?.isFile())
    throw new UsageError(`There is no file ${config}.`);
  const starts = [...paths.slice(0, 1).map(folderOf), process.cwd()];
  const file =
    config ??
    starts
      .flatMap(foldersOfPackage)
      .flatMap((folder) => NAMES.map((name) => join(folder, name)))
      .find((candidate) => existsSync(noteInput(candidate)));
  return file === undefined ? {} : (await import('./read-config.js')).readConfig(resolve(file));
}

const folderOf = (path: string): string =>
  statSync(path, { throwIfNoEntry: false })?.isDirectory() ? resolve(path) : dirname(resolve(path));
