/** From a command's inputs to its shaders, each with its own config and with its masks in place. */

import { realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { masksOf, type Shader } from '@mordant/ir';
import { findConfig, type ConfigOption, type FoundConfig } from '../config/find-config.js';
import { OwnConfigs, refuseConflict, type ShaderConfigs } from '../config/own-configs.js';
import { displayPath } from '../display-path.js';
import { isForeign, loadForeign, type ForeignOptions } from '../load/foreign.js';
import { loadShaders, type LoadedShaders } from '../load/load-shaders.js';
import { LockedShaders, type LockOptions } from '../lock/locked-shaders.js';

export interface ProjectOptions extends LockOptions, ConfigOption {
  /** Given where files in other languages may be named. */
  readonly foreign?: ForeignOptions;
}

export interface LoadedProject {
  readonly locked: LockedShaders;
  /** By the shaders of `locked`. */
  readonly configs: ReadonlyMap<Shader, ShaderConfigs>;
  readonly modules: LoadedShaders['modules'];
  /** The file of each module, with those shaders of `locked` that it exports. */
  readonly exporters: ReadonlyMap<string, readonly Shader[]>;
}

export async function loadProject(
  paths: readonly string[],
  options: ProjectOptions,
  run: FoundConfig,
  choose?: (shaders: Shader[]) => Shader,
): Promise<LoadedProject> {
  const ownConfigs = new OwnConfigs(run, paths);
  const loaded = await loadInputs(paths, ownConfigs, options.foreign);
  const declared = await ownConfigs.ofShaders(loaded);
  const chosen = choose?.([...loaded.shaders.keys()]);
  const configs = [...declared].filter(([shader]) => shader === (chosen ?? shader));
  for (const [shader, { own, lock }] of configs)
    if (masksOf(shader).length > 0 && run.lock && !(options.lock ?? lock)) refuseConflict(shader, 'lock', run, own);
  const configOf = (shader: Shader) => ({ ...declared.get(shader)!.own, lock: declared.get(shader)!.lock });
  const locked = new LockedShaders(loaded, options, { configOf, only: chosen });
  return {
    locked,
    configs: new Map(configs.map(([shader, found]) => [locked.placed(shader), found])),
    modules: loaded.modules,
    exporters: new Map(
      loaded.files.map((file) => [file, loaded.exporters.get(file)?.flatMap((one) => locked.placed(one) ?? []) ?? []]),
    ),
  };
}

/** Loads one shader, for a command that takes one module. `choose` picks it. */
export async function loadLocked(
  file: string,
  options: LockOptions & ConfigOption,
  choose?: (shaders: Shader[]) => Shader,
): Promise<LockedShaders> {
  return (await loadProject([file], options, await findConfig([file], options), choose)).locked;
}

async function loadInputs(
  paths: readonly string[],
  ownConfigs: OwnConfigs,
  options: ForeignOptions | undefined,
): Promise<LoadedShaders> {
  const foreign = new Set(options ? paths.filter(isForeign) : []);
  const others = paths.filter((path) => !foreign.has(path));
  const loaded = others.length > 0 ? await loadShaders(others, await ownConfigs.excluded(others)) : undefined;
  const shaders = new Map(loaded?.shaders);
  const exporters = new Map(loaded?.exporters);
  for (const path of foreign) {
    // Files in several folders may have the same name, so a report names them by their paths.
    const named = (await loadForeign(path, options!)).map((shader) => ({
      ...shader,
      name: shader.name.replace(basename(path), () => displayPath(resolve(path))),
    }));
    for (const shader of named) shaders.set(shader, resolve(path));
    exporters.set(realpathSync(path), [...(exporters.get(realpathSync(path)) ?? []), ...named]);
  }
  return { shaders, modules: loaded?.modules ?? [], files: loaded?.files ?? [], exporters };
}
