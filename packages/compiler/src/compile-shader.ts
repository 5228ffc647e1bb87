/** Compiles each variant of a shader, through the cache, and checks what only the whole shader shows. */

import {
  checkVariantCounts,
  interfaceOfShader,
  isSilenced,
  lintShader,
  type ShaderReport,
  type VariantReport,
} from '@mordant/analysis';
import { Bundler, Emitter, pathOfPass } from '@mordant/export';
import {
  append,
  hostOf,
  masksOf,
  storedKindOf,
  type HostedVariant,
  type MaterialShader,
  type RecordableShader,
  type Shader,
  type Variant,
} from '@mordant/ir';
import { createPassNamer } from '@mordant/targets';
import { checkingPurity } from './assess/purity.js';
import { reportBake } from './assess/report-bake.js';
import { BakeFinder } from './bake-finder.js';
import { VariantCache } from './cache/variant-cache.js';
import { checkPresets, checkTexturesOfPresets } from './checks/presets.js';
import { compileVariant, type CompiledVariant, type VariantFindings } from './compile-variant.js';
import { Diagnostics } from './diagnostics.js';
import { observerOf } from './observer.js';
import type { CompileOptions } from './options.js';
import { compileChain } from './post/compile-chain.js';
import type { RuleGroup } from './rule-groups.js';
import type { Settings } from './settings.js';

/** Where the code goes, in a run that wants any. */
export interface Output {
  readonly emitter: Emitter;
  readonly bundler: Bundler;
  readonly despiteFaults: boolean;
}

/** An unread position keeps its whole recording alive. Past this many variants, reports are copied to free them. */
const MAX_LAZY_REPORTS = 32;

/** One of these serves one build, and collects that build's errors. */
export class ShaderCompiler {
  readonly diagnostics = new Diagnostics();
  readonly warnings = new Diagnostics();
  readonly bakes = new BakeFinder();
  readonly hosted = new Map<Shader, HostedVariant[]>();
  private readonly namePass = createPassNamer();
  private done = 0;
  private total = 0;

  constructor(
    private readonly options: CompileOptions,
    private readonly output: Output | undefined,
  ) {}

  /** Counts shaders that are to come, for `onProgress`. */
  expect(shaders: readonly Shader[]): void {
    this.total += shaders.reduce((sum, { variants }) => sum + variants.length, 0);
  }

  compile(shader: Shader, group: RuleGroup): ShaderReport {
    const compileOne = this.variantCompilerOf(shader, group);
    const findings: VariantFindings[] = [];
    this.diagnostics.add(checkVariantCounts(shader, group.options.budgets));
    for (const variant of shader.variants) {
      this.diagnostics.collect(shader, () => {
        for (const compiled of compileOne(variant)) findings.push(this.keep(shader, compiled, group));
      });
      this.options.onProgress?.(++this.done, this.total);
    }
    if (shader.kind === 'material') this.checkMaterial(shader, findings, group.settings);
    const linted = findings.flatMap(({ lints }) => lints ?? []);
    for (const finding of lintShader(shader, linted, group.settings.lints, this.options.readLines))
      (group.options.lints?.[finding.code] === 'error' ? this.diagnostics : this.warnings).add([finding]);
    const variants = findings.map(({ report }) => report);
    return reportShader(shader, variants, group.settings);
  }

  /** A tier of a post chain may give two variants. */
  private variantCompilerOf(shader: Shader, { settings, options }: RuleGroup): (variant: Variant) => CompiledVariant[] {
    if (shader.kind === 'post') {
      return (tier) =>
        compileChain(shader, tier, { ...settings, display: options.display }, (steps, own) =>
          this.throughCache(steps)(steps.variants[0]!, own),
        );
    }
    const compileOne = this.throughCache(shader);
    return (variant) => [checkingPurity(shader, variant, () => compileOne(variant, settings))];
  }

  private throughCache(declared: RecordableShader): (variant: Variant, settings: Settings) => CompiledVariant {
    const { output, options } = this;
    const shader = this.bakes.watch(declared);
    const cache =
      options.cache && !options.dump && !options.verify && !hostOf(shader)
        ? new VariantCache(options.cache, shader)
        : undefined;
    return (variant, settings) => {
      const passNames = shader.passes.map((pass) => this.namePass(pathOfPass(shader, variant, pass)));
      // After an error no bundle is written, so only the report is needed.
      const needsCode = output !== undefined && (output.despiteFaults || this.diagnostics.isEmpty);
      const emission = needsCode ? { ...output, passNames } : undefined;
      const observe = observerOf(shader, variant, options);
      const compile = (source: RecordableShader): CompiledVariant =>
        compileVariant(source, variant, settings, { emission, observe });
      const work = { instrumented: settings.instrumented, settings: [settings, passNames], needsCode, compile };
      return cache ? cache.obtain(variant, work) : compile(shader);
    };
  }

  private keep(
    shader: Shader,
    { findings, diagnostics, emitted, hosted }: CompiledVariant,
    group: RuleGroup,
  ): VariantFindings {
    group.tiers.add(findings.report.tier);
    group.resources.push(...findings.resources);
    this.bakes.keep(shader, findings.resources);
    this.diagnostics.add(diagnostics);
    if (hosted) append(this.hosted, shader, hosted);
    if (emitted) this.output?.bundler.add(shader, emitted);
    return this.total > MAX_LAZY_REPORTS ? structuredClone(findings) : findings;
  }

  private checkMaterial(
    material: MaterialShader,
    findings: readonly VariantFindings[],
    { instrumented }: Settings,
  ): void {
    const { diagnostics, warnings, options } = this;
    warnings.add(material.hosting?.warnings ?? []);
    diagnostics.collect(material, () => warnings.add(checkPresets(material)));
    // A variant that failed may be the one that reads a field or a texture.
    if (findings.length < material.variants.length) return;
    diagnostics.add(
      checkTexturesOfPresets(
        material,
        findings.map(({ report }) => report),
      ),
    );
    diagnostics.collect(material, () =>
      warnings.add(
        material.findUnreadFields(instrumented).filter((warning) => !isSilenced(warning, options.readLines)),
      ),
    );
  }
}

const reportShader = (shader: Shader, variants: readonly VariantReport[], { costs }: Settings): ShaderReport => ({
  name: shader.name,
  kind: storedKindOf(shader),
  ...(shader.kind === 'foreign' && { foreign: shader.stage }),
  ...(shader.platforms && { platforms: shader.platforms }),
  masks: masksOf(shader),
  interface: interfaceOfShader(shader),
  ...(shader.kind === 'bake' && { bake: reportBake(shader, costs && variants.length > 0) }),
  combinations: countPermutations(shader),
  variants,
});

function countPermutations({ variants }: Shader): number {
  const switchesOf = ({ effects }: Variant): number => effects.reduce((sum, { switches }) => sum + switches, 0);
  const count = variants.reduce((sum, variant) => sum + 2 ** switchesOf(variant), 0);
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}
