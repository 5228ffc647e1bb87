/** What `build` and `report` share: from the arguments and the config to shaders and the compiler's options. */

import { existsSync, readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { REPORT_FORMAT_VERSION, type Report, type Rules } from '@mordant/analysis';
import { analyse, type CompileOptions, type Config } from '@mordant/compiler';
import { ShaderError, type Diagnostic, type Shader } from '@mordant/ir';
import { DEFAULT_TARGETS, TARGETS, type Target } from '@mordant/targets';
import type { FoundConfig } from '../config/find-config.js';
import { refuseConflict } from '../config/own-configs.js';
import { displayPath } from '../display-path.js';
import type { LockedShaders } from '../lock/locked-shaders.js';
import { LINE_BREAK } from '../position.js';
import { UsageError } from '../usage-error.js';
import { displayOf, type DisplayOptions } from './display.js';
import { loadProject, type LoadedProject, type ProjectOptions } from './load-project.js';
import { profilesNamed } from './profiles.js';
import { Progress } from './progress.js';

export interface JobOptions extends ProjectOptions, DisplayOptions {
  readonly target?: readonly Target[];
  readonly profile?: readonly string[];
  readonly hoist: boolean;
  readonly dump?: boolean;
  readonly cache: boolean;
  readonly cacheDir?: string;
  readonly baseline?: string;
}

type Work = (
  shaders: LockedShaders,
  options: CompileOptions,
  modules: LoadedProject['modules'],
  exporters: LoadedProject['exporters'],
) => Promise<Report>;

/** Arguments override the config. A module that fails to load gives a report like any other fault. */
export async function runJob(
  paths: readonly string[],
  options: JobOptions,
  config: FoundConfig,
  work: Work,
): Promise<Report> {
  const { hoist, dump } = options;
  const inputs = inputsOf(paths, config);
  const rules = rulesOf(options, config);
  const cache = options.cache ? (await import('../cache/open-cache.js')).openCache(options.cacheDir) : undefined;
  const progress = new Progress(process.stderr);
  try {
    const { locked, configs, modules, exporters } = await loadProject(inputs, options, config);
    if (options.baseline !== undefined) checkTolerances(configs, config);
    const common = { instrumented: true, hoist, cache, readLines: lineReader() };
    const targets = options.target ?? config.targets ?? targetsOfAll(configs);
    const faults = [...alsoHeldBy(configs, options.target ? TARGETS : targets)].flatMap(([other, held]) =>
      analyse(held, { ...common, ...rulesOf(options, other) }).diagnostics.map((fault) => noteConfig(fault, other)),
    );
    if (faults.length > 0) throw new ShaderError(...faults);
    const owns = new Set([...configs.values()].map(({ own }) => own));
    const rulesByConfig = new Map([...owns].map((own) => [own, rulesOf(options, own)]));
    // Rules are keyed by name, since the preview builds copies of the shaders.
    const rulesByName = new Map([...configs].map(([{ name }, { own }]) => [name, rulesByConfig.get(own)]));
    const report = await work(
      locked,
      {
        ...common,
        ...rules,
        targets,
        rulesOf: ({ name }) => rulesByName.get(name),
        dump: dump ? (title, text) => process.stderr.write(`// ${title}\n${text}\n\n`) : undefined,
        onProgress: dump ? undefined : (done, total) => progress.update(done, total),
      },
      modules,
      exporters,
    );
    return { ...report, diagnostics: report.diagnostics.map((fault) => noteOwnConfig(fault, configs, config)) };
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

export function inputsOf(paths: readonly string[], config: Config): readonly string[] {
  const inputs = paths.length > 0 ? paths : (config.inputs ?? []);
  if (inputs.length > 0) return inputs;
  throw new UsageError('Name some files or folders, or list them as `inputs` in mordant.config.ts.');
}

type Configs = LoadedProject['configs'];

/** For a run whose own config names no targets. */
const targetsOfAll = (configs: Configs): Target[] =>
  TARGETS.filter((target) =>
    [...configs.values()].some(({ own }) => (own.targets ?? DEFAULT_TARGETS).includes(target)),
  );

/** The configs that building the shaders for `targets` does not check in full, each with its shaders. */
function alsoHeldBy(configs: Configs, targets: readonly Target[]): Map<FoundConfig, Shader[]> {
  const held = new Map<FoundConfig, Shader[]>();
  for (const [shader, { own, others }] of configs) {
    const hasMoreTargets = own.targets?.some((target) => !targets.includes(target));
    for (const config of hasMoreTargets ? [own, ...others] : others)
      held.set(config, [...(held.get(config) ?? []), shader]);
  }
  return held;
}

const noteConfig = (fault: Diagnostic, { file }: FoundConfig): Diagnostic => ({
  ...fault,
  notes: [{ message: `It uses the config ${displayPath(file!)}.` }, ...(fault.notes ?? [])],
});

/** Where a run has several configs, the reader needs to know which one to look in. */
function noteOwnConfig(fault: Diagnostic, configs: Configs, run: FoundConfig): Diagnostic {
  for (const [{ site }, { own }] of configs)
    if (own !== run && fault.position && site.position()?.file === fault.position.file) return noteConfig(fault, own);
  return fault;
}

/** A run is compared with its baseline as a whole. */
function checkTolerances(configs: Configs, run: FoundConfig): void {
  for (const [shader, { own }] of configs)
    if (own.tolerance && !isDeepStrictEqual(own.tolerance, run.tolerance))
      refuseConflict(shader, 'tolerance', run, own);
}

function rulesOf(options: JobOptions, config: Config): Rules {
  const { targets, profiles, slots, bindings, budgets, lints } = config;
  return {
    targets: options.target ?? targets,
    profiles: { ...profiles, ...profilesNamed(options.profile ?? []) },
    slots,
    bindings,
    budgets,
    lints,
    display: displayOf(options, config),
  };
}

function lineReader(): CompileOptions['readLines'] {
  const files = new Map<string, string[] | undefined>();
  return (file) => {
    if (!files.has(file)) files.set(file, existsSync(file) ? readFileSync(file, 'utf8').split(LINE_BREAK) : undefined);
    return files.get(file);
  };
}
