import { isShader, type Shader, type Variant } from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import { createPassNamer } from '@mordant/targets';
import { BakeFinder } from './bake/bake-finder.js';
import { reportBake } from './bake/report-bake.js';
import { checkVariantCounts } from './budgets/budgets.js';
import { Bundler, type Bundle } from './bundle/bundler.js';
import { Emitter, pathOfPass, type EmittedVariant } from './bundle/emitter.js';
import { VariantCache, type CacheStore } from './cache/variant-cache.js';
import { checkFileNames } from './checks/file-names.js';
import { checkPresets } from './checks/presets.js';
import { warnOfUnusedRules, type ResourceName } from './checks/unused-rules.js';
import { compileVariant, type CompiledVariant, type Dump, type Outlets } from './compile-variant.js';
import type { Rules } from './config.js';
import { Diagnostics } from './diagnostics.js';
import { interfaceOfShader } from './gate/describe-interface.js';
import { isSilenced, lintShader, type ReadLines } from './lints/lint-shader.js';
import type { Linted } from './lints/lint-variant.js';
import { compileChain } from './post/compile-chain.js';
import { checkingPurity } from './proof/purity.js';
import { REPORT_HEAD, type Report, type ShaderReport, type VariantReport } from './report.js';
import { settingsOf, type Settings, type VariantOptions } from './settings.js';

export interface CompileOptions extends VariantOptions {
  /** Overrides a shader's rules, but for `targets`. A bake that is only read has those of its first reader. */
  readonly rulesOf?: ((shader: Shader) => Rules | undefined) | undefined;
  /** Receives the IR of each stage as it is recorded, and as it ships. */
  readonly dump?: Dump | undefined;
  /** Keeps each variant's result for later builds. It changes no output, and `dump` turns it off. */
  readonly cache?: CacheStore | undefined;
  /** Lets comments in the source silence lints. */
  readonly readLines?: ReadLines | undefined;
  /** Called after each variant. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface Compilation {
  readonly report: Report;
  /** Empty unless `report.ok`. */
  readonly bundles: Partial<Record<Target, Bundle>>;
}

/** Builds a bundle for each target, with every bake that the shaders read. A faulty shader does not throw: its faults are in `report.diagnostics`. */
export async function compile(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const { report, bundler } = await emit(shaders, options, false);
  return { report, bundles: report.ok ? bundler.finish() : {} };
}

/** As `compile`, but the bundles have the code of every variant that compiles, within its budgets or not. They are for reading. */
export async function inspect(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const { report, bundler } = await emit(shaders, options, true);
  return { report, bundles: bundler.finish() };
}

/** Checks budgets and proofs as `compile` does, without emitting any target's code. */
export function analyse(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Report {
  return new Run(options, undefined).report(inOrder(shaders));
}

/** The bakes that the shaders read, directly or through another, and that are not among them. */
export function bakesReadBy(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Shader[] {
  const run = new Run(options, undefined);
  run.report(inOrder(shaders));
  return run.bakes.besides(inOrder(shaders));
}

async function emit(
  shaders: Shader | readonly Shader[],
  options: CompileOptions,
  despiteFaults: boolean,
): Promise<{ report: Report; bundler: Bundler }> {
  const { platforms } = settingsOf(options);
  const bundler = new Bundler(platforms.map(({ target }) => target));
  const output = { emitter: await Emitter.for(platforms), bundler, despiteFaults };
  return { report: new Run(options, output).report(inOrder(shaders)), bundler };
}

interface Output {
  readonly emitter: Emitter;
  readonly bundler: Bundler;
  readonly despiteFaults: boolean;
}

/** The shaders that share a set of rules. */
interface Group {
  readonly options: CompileOptions;
  readonly settings: Settings;
  readonly reports: ShaderReport[];
  readonly resources: ResourceName[];
}

/** A position that has not been read holds on to its whole recording. Past this many variants, copying reads them. */
const MAX_LAZY_REPORTS = 32;

/** One build of a set of shaders. */
class Run {
  private readonly diagnostics = new Diagnostics();
  private readonly warnings = new Diagnostics();
  private readonly groups = new Map<Rules | undefined, Group>();
  readonly bakes = new BakeFinder();
  private readonly namePass = createPassNamer();
  private done = 0;
  private total = 0;

  constructor(
    private readonly options: CompileOptions,
    private readonly output: Output | undefined,
  ) {}

  report(shaders: readonly Shader[]): Report {
    const { diagnostics, warnings } = this;
    const reports = this.compileWithBakes(shaders);
    if (diagnostics.isEmpty)
      for (const group of this.groups.values())
        warnings.add(warnOfUnusedRules(group.options, group.reports, group.resources));
    return {
      ...REPORT_HEAD,
      ok: diagnostics.isEmpty,
      shaders: reports,
      diagnostics: diagnostics.all,
      warnings: warnings.all,
    };
  }

  /** The bakes that were not asked for come after the shaders that read them. */
  private compileWithBakes(asked: readonly Shader[]): ShaderReport[] {
    const built: Shader[] = [];
    const reports: ShaderReport[] = [];
    const groupOf = new Map(asked.map((shader) => [shader, this.groupWith(this.options.rulesOf?.(shader))]));
    for (let next = asked; next.length > 0; next = inOrder(this.bakes.besides(built))) {
      built.push(...next);
      this.diagnostics.add(checkFileNames(built));
      this.total += next.reduce((sum, { variants }) => sum + variants.length, 0);
      for (const shader of next) {
        const group = groupOf.get(shader) ?? groupOf.get(this.bakes.readerOf(shader))!;
        groupOf.set(shader, group);
        reports.push(this.compileShader(shader, group));
        group.reports.push(reports.at(-1)!);
      }
    }
    return reports;
  }

  private groupWith(rules: Rules | undefined): Group {
    if (!this.groups.has(rules)) {
      const options = { ...this.options, ...rules, targets: this.options.targets };
      this.groups.set(rules, { options, settings: settingsOf(options), reports: [], resources: [] });
    }
    return this.groups.get(rules)!;
  }

  private compileShader(shader: Shader, group: Group): ShaderReport {
    const { diagnostics } = this;
    const { options, settings } = group;
    const watched = this.bakes.watch(shader);
    const cache = this.cacheOf(watched);
    const variants: VariantReport[] = [];
    const linted: Linted[] = [];
    diagnostics.add(checkVariantCounts(shader, options.budgets));
    for (const variant of shader.variants) {
      diagnostics.collect(shader, () => {
        for (const compiled of shader.chain
          ? this.compileTier(shader, variant, group)
          : [checkingPurity(shader, variant, () => this.compileThrough(cache, watched, variant, settings))]) {
          const { report, lints, resources } =
            this.total > MAX_LAZY_REPORTS ? structuredClone(compiled.findings) : compiled.findings;
          variants.push(report);
          if (lints) linted.push(lints);
          group.resources.push(...resources);
          this.bakes.keep(shader, resources);
          diagnostics.add(compiled.diagnostics);
          if (compiled.emitted) this.output?.bundler.add(shader, compiled.emitted);
        }
      });
      options.onProgress?.(++this.done, this.total);
    }
    diagnostics.collect(shader, () => this.warnings.add(checkPresets(shader)));
    // A variant that failed may be the one that reads a field.
    if (variants.length === shader.variants.length)
      diagnostics.collect(shader, () => this.warnOfUnreadFields(shader, settings));
    for (const finding of lintShader(shader, linted, settings.lints, options.readLines))
      (options.lints?.[finding.code] === 'error' ? diagnostics : this.warnings).add([finding]);
    return {
      name: shader.name,
      kind: shader.kind,
      ...(shader.foreign && { foreign: shader.foreign }),
      masks: shader.masks,
      interface: interfaceOfShader(shader),
      ...(shader.bake && { bake: reportBake(shader, shader.bake, settings.costs && variants.length > 0) }),
      combinations: combinationsOf(shader),
      variants,
    };
  }

  private warnOfUnreadFields(shader: Shader, { guarded }: Settings): void {
    const found = shader.findUnreadFields?.(guarded) ?? [];
    this.warnings.add(found.filter((warning) => !isSilenced(warning, this.options.readLines)));
  }

  private cacheOf(shader: Shader): VariantCache | undefined {
    const { cache, dump } = this.options;
    return cache && !dump ? new VariantCache(cache, shader) : undefined;
  }

  private compileTier(chain: Shader, tier: Variant, group: Group): CompiledVariant[] {
    return compileChain(chain, tier, { ...group.settings, display: group.options.display }, (shader, settings) => {
      const watched = this.bakes.watch(shader);
      return this.compileThrough(this.cacheOf(watched), watched, shader.variants[0]!, settings);
    });
  }

  private compileThrough(
    cache: VariantCache | undefined,
    shader: Shader,
    variant: Variant,
    settings: Settings,
  ): CompiledVariant {
    const { output } = this;
    const hasFailed = !this.diagnostics.isEmpty;
    const passNames = shader.passes.map((pass) => this.namePass(pathOfPass(shader, variant, pass)));
    // After a fault no bundle is written, so only the report is wanted.
    const needsCode = output !== undefined && (output.despiteFaults || !hasFailed);
    const emitCode: Outlets['emit'] = (built, faults): EmittedVariant | undefined =>
      needsCode && (output.despiteFaults || faults.length === 0)
        ? output.emitter.emit(built, passNames, settings.platforms)
        : undefined;
    const compileFrom = (source: Shader): CompiledVariant =>
      compileVariant(source, variant, settings, { dump: this.options.dump, emit: emitCode });
    const cached = cache?.obtain(variant, {
      guarded: settings.guarded,
      settings: [settings, passNames],
      needsCode,
      // Faults tend to come together, and a faulty variant that went through the cache is compiled twice.
      compile: hasFailed ? undefined : compileFrom,
    });
    return cached ?? compileFrom(shader);
  }
}

function combinationsOf({ variants }: Shader): number {
  const switchesOf = ({ effects }: Variant): number => effects.reduce((sum, { switches }) => sum + switches, 0);
  const count = variants.reduce((sum, variant) => sum + 2 ** switchesOf(variant), 0);
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}

/** By name, so that the output does not depend on the order of the input. */
function inOrder(given: Shader | readonly Shader[]): Shader[] {
  const shaders = [...new Set([given].flat())];
  if (!shaders.every(isShader)) throw new TypeError('Expected shaders, made by `material`, `program` or `fullscreen`.');
  return shaders.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}
