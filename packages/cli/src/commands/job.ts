/** What `build` and `report` share: from the arguments and the config to shaders and the compiler's options. */

import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  analyse,
  REPORT_FORMAT_VERSION,
  type CompileOptions,
  type Config,
  type Report,
  type Rules,
  type Target,
} from '@mordant/compiler';
import { ShaderError } from '@mordant/ir';
import { otherConfigsOf, type ConfigOption, type FoundConfig } from '../config/find-config.js';
import { isForeign, loadForeign, type ForeignOptions } from '../load/foreign.js';
import { loadShaders, type LoadedShaders } from '../load/load-shaders.js';
import { LockedShaders, type LockOptions } from '../lock/locked-shaders.js';
import { Progress } from '../output/progress.js';
import { displayPath } from '../output/text.js';
import { LINE_BREAK } from '../position.js';
import { tuneWebAssembly } from '../tune-engine.js';
import { UsageError } from '../usage-error.js';
import { displayOf, type DisplayOptions } from './display.js';
import { profilesNamed } from './profiles.js';

export interface JobOptions extends LockOptions, ConfigOption, DisplayOptions {
  readonly target?: readonly Target[];
  readonly profile?: readonly string[];
  readonly hoist: boolean;
  readonly dump?: boolean;
  readonly cache: boolean;
  readonly cacheDir?: string;
  /** Given where files in other languages may be named. */
  readonly foreign?: ForeignOptions;
}

type Work = (shaders: LockedShaders, options: CompileOptions, modules: LoadedShaders['modules']) => Promise<Report>;

/** Arguments override the config. A module that fails to load gives a report like any other fault. */
export async function runJob(
  paths: readonly string[],
  options: JobOptions,
  config: FoundConfig,
  work: Work,
): Promise<Report> {
  const { hoist, dump } = options;
  const inputs = paths.length > 0 ? paths : (config.inputs ?? []);
  if (inputs.length === 0)
    throw new UsageError('Name some files or folders, or list them as `inputs` in mordant.config.ts.');
  const rules = rulesOf(options, config);
  const display = displayOf(options, config);
  const cache = options.cache ? (await import('../cache/open-cache.js')).openCache(options.cacheDir) : undefined;
  const progress = new Progress(process.stderr);
  try {
    const loaded = await loadInputs(inputs, config, options.foreign);
    const shaders = new LockedShaders(loaded, { ...options, lock: options.lock ?? config.lock });
    tuneWebAssembly();
    const common = { guarded: true, hoist, cache, readLines: lineReader() };
    // A run has one config, but no module escapes the budgets of its own.
    for (const own of await otherConfigsOf(config, inputs, [...loaded.exporters.keys()])) {
      const held = own.modules.flatMap((module) =>
        loaded.exporters.get(module)!.map((shader) => shaders.placed(shader)),
      );
      const { diagnostics } = analyse(held, {
        ...common,
        ...rulesOf(options, own.config),
        display: displayOf(options, own.config),
      });
      const note = { message: `This is by its own config, ${displayPath(own.file)}.` };
      if (diagnostics.length > 0)
        throw new ShaderError(...diagnostics.map((fault) => ({ ...fault, notes: [note, ...(fault.notes ?? [])] })));
    }
    return await work(
      shaders,
      {
        ...common,
        ...rules,
        display,
        dump: dump ? (title, text) => process.stderr.write(`// ${title}\n${text}\n\n`) : undefined,
        onProgress: dump ? undefined : (done, total) => progress.update(done, total),
      },
      loaded.modules,
    );
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return {
      formatVersion: REPORT_FORMAT_VERSION,
      ok: false,
      shaders: [],
      diagnostics: error.diagnostics,
      warnings: [],
    };
  } finally {
    progress.clear();
    cache?.trim();
  }
}

async function loadInputs(
  paths: readonly string[],
  { exclude }: Config,
  options: ForeignOptions | undefined,
): Promise<LoadedShaders> {
  const foreign = new Set(options ? paths.filter(isForeign) : []);
  const others = paths.filter((path) => !foreign.has(path));
  const loaded = others.length > 0 ? await loadShaders(others, exclude) : undefined;
  const shaders = new Map(loaded?.shaders);
  const exporters = new Map(loaded?.exporters);
  for (const path of foreign) {
    // Files of one name may lie in several folders, so a report goes by their paths.
    const named = (await loadForeign(path, options!)).map((shader) => ({
      ...shader,
      name: shader.name.replace(basename(path), () => displayPath(resolve(path))),
    }));
    for (const shader of named) shaders.set(shader, resolve(path));
    exporters.set(realpathSync(path), named);
  }
  return { shaders, modules: loaded?.modules ?? [], exporters };
}

function rulesOf(
  { target, profile = [] }: JobOptions,
  { targets, profiles, slots, bindings, budgets, lints }: Config,
): Rules {
  return {
    targets: target ?? targets,
    profiles: { ...profiles, ...profilesNamed(profile) },
    slots,
    bindings,
    budgets,
    lints,
  };
}

function lineReader(): CompileOptions['readLines'] {
  const files = new Map<string, string[] | undefined>();
  return (file) => {
    if (!files.has(file)) files.set(file, existsSync(file) ? readFileSync(file, 'utf8').split(LINE_BREAK) : undefined);
    return files.get(file);
  };
}
