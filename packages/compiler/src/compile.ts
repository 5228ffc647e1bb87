/** The driver: a set of shaders to a report, and to a bundle for each target. */

import { REPORT_HEAD, type Report, type ShaderReport } from '@mordant/analysis';
import { Bundler, Emitter, type Bundle } from '@mordant/export';
import { isShader, type BakeShader, type Shader } from '@mordant/ir';
import { platformsOf, type Target } from '@mordant/targets';
import { checkFileNames } from './checks/file-names.js';
import { ShaderCompiler, type Output } from './compile-shader.js';
import type { CompileOptions } from './options.js';
import { checkOwnPlatforms, checkPlatformsOfBakes, warnOfNoPlatform } from './own-platforms.js';
import { RuleGroups } from './rule-groups.js';

/** The result of `compile`. */
export interface Compilation {
  readonly report: Report;
  /** Empty unless `report.ok`. */
  readonly bundles: Partial<Record<Target, Bundle>>;
}

/** Builds a bundle for each target, with every bake that the shaders read. A faulty shader does not throw: its faults are in `report.diagnostics`. */
export async function compile(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const output = await outputFor(options, { despiteFaults: false });
  const { report } = compileAll(shaders, options, output);
  return { report, bundles: report.ok ? output.bundler.finish() : {} };
}

/** As `compile`, but the bundles have the code of every variant that compiles, within its budgets or not. They are for reading. */
export async function inspect(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const output = await outputFor(options, { despiteFaults: true });
  return { report: compileAll(shaders, options, output).report, bundles: output.bundler.finish() };
}

/** Checks budgets and proofs as `compile` does, without emitting any target's code. */
export const analyse = (shaders: Shader | readonly Shader[], options: CompileOptions = {}): Report =>
  compileAll(shaders, options).report;

/** The bakes that the shaders read, directly or through another, and that are not among them. */
export const bakesReadBy = (shaders: Shader | readonly Shader[], options: CompileOptions = {}): BakeShader[] =>
  compileAll(shaders, options).bakes.besides(inOrder(shaders));

interface Compiled extends Pick<ShaderCompiler, 'bakes' | 'hosted'> {
  readonly report: Report;
}

/** The bakes that were not asked for come after the shaders that read them. */
export function compileAll(given: Shader | readonly Shader[], options: CompileOptions, output?: Output): Compiled {
  const [compiler, groups] = [new ShaderCompiler(options, output), new RuleGroups(options)];
  const { diagnostics, warnings, bakes } = compiler;
  const built: Shader[] = [];
  const shaders: ShaderReport[] = [];
  for (let next = inOrder(given); next.length > 0; next = inOrder(bakes.besides(built))) {
    const isAsked = built.length === 0;
    built.push(...next);
    diagnostics.add(checkFileNames(built));
    compiler.expect(next);
    for (const shader of next) {
      const group = groups.of(shader, isAsked ? undefined : bakes.firstReaderOf(shader));
      diagnostics.add(checkOwnPlatforms(shader));
      if (group.settings.platforms.length === 0 && shader.platforms && diagnostics.isEmpty)
        warnings.add([warnOfNoPlatform(shader)]);
      shaders.push(compiler.compile(shader, group));
      diagnostics.add(checkPlatformsOfBakes(shader, bakes.readBy(shader), group.settings.platforms));
    }
  }
  if (diagnostics.isEmpty) warnings.add(groups.warnOfUnusedRules());
  const report: Report = {
    ...REPORT_HEAD,
    ok: diagnostics.isEmpty,
    shaders,
    diagnostics: diagnostics.all,
    warnings: warnings.all,
  };
  return { report, bakes, hosted: compiler.hosted };
}

async function outputFor(options: CompileOptions, { despiteFaults }: Pick<Output, 'despiteFaults'>): Promise<Output> {
  const targets = platformsOf(options).map(({ target }) => target);
  return { emitter: await Emitter.for(targets), bundler: new Bundler(targets), despiteFaults };
}

/** By name, so that the output does not depend on the order of the input. */
export function inOrder(given: Shader | readonly Shader[]): Shader[] {
  const shaders = [...new Set([given].flat())];
  if (!shaders.every(isShader)) throw new TypeError('Expected shaders, made by `material`, `program` or `fullscreen`.');
  return shaders.toSorted((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}
