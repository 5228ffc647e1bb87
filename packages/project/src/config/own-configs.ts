/** Each module gets the nearest config above it, whatever else is in the run. */

import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Shader } from '@mordant/ir';
import { displayPath } from '../display-path.js';
import { findModules } from '../load/find-modules.js';
import { homeOf } from '../load/home.js';
import type { LoadedShaders } from '../load/load-shaders.js';
import { UsageError } from '../usage-error.js';
import { configAbove, configAt, folderOf, type FoundConfig } from './find-config.js';

export interface ShaderConfigs {
  /** The config that the shader is built with. */
  readonly own: FoundConfig;
  /** The configs of the other modules that export or declare it, whose budgets it must meet too. */
  readonly others: readonly FoundConfig[];
  /** The lock file that one of them names. */
  readonly lock: string | undefined;
}

export class OwnConfigs {
  private readonly tops: readonly string[];
  private readonly byFolder = new Map<string, FoundConfig | undefined>();
  private readonly byFile: Map<string | undefined, FoundConfig>;

  constructor(
    private readonly run: FoundConfig,
    inputs: readonly string[],
  ) {
    const folders = [...inputs.map(folderOf), ...(run.file === undefined ? [] : [dirname(run.file)])];
    this.tops = [...new Set(folders)].filter(existsSync).map((folder) => realpathSync(folder));
    this.byFile = new Map([[run.file, run]]);
  }

  /** What the run's config leaves out of the folders among `paths`, and what the configs in them do. */
  async excluded(paths: readonly string[]): Promise<string[]> {
    if (!this.run.isChosen) for (const module of await findModules(paths, this.run.exclude)) await this.above(module);
    return [...this.byFile.values()].flatMap(({ exclude = [] }) => exclude);
  }

  async ofShaders({ shaders, exporters }: LoadedShaders): Promise<Map<Shader, ShaderConfigs>> {
    const modulesOf = new Map([...shaders.keys()].map((shader) => [shader, [] as string[]]));
    for (const module of [...exporters.keys()].toSorted())
      for (const shader of exporters.get(module)!) modulesOf.get(shader)!.push(module);
    const configs = new Map<Shader, ShaderConfigs>();
    for (const [shader, modules] of modulesOf) configs.set(shader, await this.ofShader(shader, modules));
    return configs;
  }

  private async ofShader(shader: Shader, exporters: readonly string[]): Promise<ShaderConfigs> {
    if (this.run.isChosen) return { own: this.run, others: [], lock: this.run.lock };
    const declared = await this.above(homeOf(shader, exporters[0]!));
    const exported: FoundConfig[] = [];
    for (const module of exporters) exported.push((await this.above(module)) ?? this.run);
    const stated = exported.filter(({ file }) => file !== undefined);
    const own = stated.find((config) => config === declared) ?? stated[0] ?? this.run;
    // A bundle has one host, so no shader may miss the slots that its host is said to keep.
    for (const key of ['slots', 'bindings'] as const) {
      if (this.run[key] && !own[key]) refuseConflict(shader, key, this.run, own);
      const rival = stated.find((other) => other[key] && !isDeepStrictEqual(other[key], own[key]));
      if (rival && rival !== this.run) refuseConflict(shader, key, rival, own);
    }
    const others = [...new Set([...stated, declared ?? own])].filter((config) => config !== own);
    return { own, others, lock: own.lock ?? declared?.lock };
  }

  private async above(module: string): Promise<FoundConfig | undefined> {
    const folder = dirname(module);
    if (!this.byFolder.has(folder)) {
      const found = configAbove(folder, this.tops);
      const file = found && realpathSync(found);
      if (found && !this.byFile.has(file)) this.byFile.set(file, await configAt(found));
      this.byFolder.set(folder, found === undefined ? undefined : this.byFile.get(file));
    }
    return this.byFolder.get(folder);
  }
}

export function refuseConflict({ name }: Shader, key: string, one: FoundConfig, own: FoundConfig): never {
  const other = one.file === undefined ? 'the other inputs' : displayPath(one.file);
  throw new UsageError(
    `\`${name}\` has the config ${displayPath(own.file!)}, which disagrees with ${other} about \`${key}\`. ` +
      'Make them agree, run the command for each folder alone, or choose one config for all with --config.',
  );
}
