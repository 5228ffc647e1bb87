import { isShader, type Diagnostic, type Shader, type Variant } from '@mordant/ir';
import { TARGETS, type Target } from '@mordant/runtime';
import { createPassNamer } from '@mordant/targets';
import { Bundler, type Bundle } from './bundle/bundler.js';
import { Emitter, pathOfPass } from './bundle/emitter.js';
import { VariantCache, type CacheStore } from './cache/variant-cache.js';
import { checkFileNames } from './checks/file-names.js';
import { checkPresets } from './checks/presets.js';
import { compileVariant, type CompiledVariant, type Dump, type Outlets, type Settings } from './compile-variant.js';
import { Diagnostics } from './diagnostics.js';
import { REPORT_FORMAT_VERSION, type Report, type VariantReport } from './report.js';

export interface CompileOptions {
  /** Default: all four. A shader must fit the smallest platform of each. */
  readonly targets?: readonly Target[] | undefined;
  /** Set by a loader that has guarded every JavaScript test in the author's modules. */
  readonly guarded?: boolean;
  /** Moves work that depends only on parameters into the packing program. Default: true. */
  readonly hoist?: boolean | undefined;
  /** Receives the IR of each stage as it is recorded, and as it ships. */
  readonly dump?: Dump | undefined;
  /** Keeps each variant's result for later builds. It changes no output, and `dump` turns it off. */
  readonly cache?: CacheStore | undefined;
  /** Called after each variant. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

export interface Compilation {
  readonly report: Report;
  /** Empty unless `report.ok`. */
  readonly bundles: Partial<Record<Target, Bundle>>;
}

/** Builds a bundle for each target. A faulty shader does not throw: its faults are in `report.diagnostics`. */
export async function compile(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const targets = targetsOf(options);
  const bundler = new Bundler(targets);
  const report = run(inOrder(shaders), options, { emitter: await Emitter.for(targets), bundler });
  return { report, bundles: report.ok ? bundler.finish() : {} };
}

/** Checks budgets and proofs as `compile` does, without emitting any target's code. */
export function analyse(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Report {
  return run(inOrder(shaders), options, undefined);
}

interface Output {
  readonly emitter: Emitter;
  readonly bundler: Bundler;
}

/** A position that has not been read holds on to its whole recording. Past this many variants, copying reads them. */
const MAX_LAZY_REPORTS = 32;

function run(shaders: readonly Shader[], options: CompileOptions, output: Output | undefined): Report {
  const diagnostics = new Diagnostics();
  diagnostics.add(checkFileNames(shaders));
  const compilerFor = variantCompilers(options, output?.emitter);
  const total = shaders.reduce((sum, { variants }) => sum + variants.length, 0);
  const warnings: Diagnostic[] = [];
  let done = 0;

  const reports = shaders.map((shader) => {
    const compileOne = compilerFor(shader);
    const variants: VariantReport[] = [];
    for (const variant of shader.variants) {
      diagnostics.collect(shader, () => {
        const compiled = compileOne(variant, !diagnostics.isEmpty);
        variants.push(total > MAX_LAZY_REPORTS ? structuredClone(compiled.report) : compiled.report);
        diagnostics.add(compiled.diagnostics);
        if (compiled.emitted) output?.bundler.add(shader, compiled.emitted);
      });
      options.onProgress?.(++done, total);
    }
    diagnostics.collect(shader, () => warnings.push(...checkPresets(shader)));
    return {
      name: shader.name,
      kind: shader.kind,
      masks: shader.masks,
      combinations: combinationsOf(shader),
      variants,
    };
  });
  return {
    formatVersion: REPORT_FORMAT_VERSION,
    ok: diagnostics.isEmpty,
    shaders: reports,
    diagnostics: diagnostics.all,
    warnings,
  };
}

function combinationsOf({ variants }: Shader): number {
  const switchesOf = ({ effects }: Variant): number => effects.reduce((sum, { switches }) => sum + switches, 0);
  const count = variants.reduce((sum, variant) => sum + 2 ** switchesOf(variant), 0);
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}

/** After a fault no bundle is written, so only the report is wanted. */
type VariantCompiler = (variant: Variant, hasFailed: boolean) => CompiledVariant;

/** The compilers of one build, which go through the cache if there is one. */
function variantCompilers(options: CompileOptions, emitter: Emitter | undefined): (shader: Shader) => VariantCompiler {
  const { guarded = false, hoist = true, dump, cache: store } = options;
  const settings: Settings = { targets: targetsOf(options), guarded, hoist };
  const namePass = createPassNamer();
  return (shader) => {
    const cache = store && !dump ? new VariantCache(store, shader) : undefined;
    return (variant, hasFailed) => {
      const passNames = shader.passes.map((pass) => namePass(pathOfPass(shader, variant, pass)));
      const emit: Outlets['emit'] = emitter && !hasFailed ? (built) => emitter.emit(built, passNames) : undefined;
      const compile = (source: Shader): CompiledVariant => compileVariant(source, variant, settings, { dump, emit });
      const cached = cache?.obtain(variant, {
        guarded,
        settings: [settings, passNames],
        needsCode: emit !== undefined,
        // Faults tend to come together, and a faulty variant that went through the cache is compiled twice.
        compile: hasFailed ? undefined : compile,
      });
      return cached ?? compile(shader);
    };
  };
}

function targetsOf({ targets = TARGETS }: CompileOptions): Target[] {
  const unknown = targets.find((target) => !TARGETS.includes(target));
  if (unknown !== undefined)
    throw new TypeError(`There is no target ${unknown}. The choices are: ${TARGETS.join(', ')}.`);
  return TARGETS.filter((target) => targets.includes(target));
}

/** By name, so that the output does not depend on the order of the input. */
function inOrder(given: Shader | readonly Shader[]): Shader[] {
  const shaders = [...new Set([given].flat())];
  if (!shaders.every(isShader)) throw new TypeError('Expected shaders, made by `material`, `program` or `fullscreen`.');
  return shaders.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}
