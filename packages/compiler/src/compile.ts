import { isShader, printModule, STAGES, type Pass, type Program, type Shader, type Variant } from '@mordant/ir';
import { TARGETS, type Target } from '@mordant/runtime';
import { assess } from './assess.js';
import { buildVariant, type BuiltVariant } from './build-variant.js';
import { Bundler, type Bundle } from './bundle/bundler.js';
import { checkFileNames } from './checks/file-names.js';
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
  readonly dump?: ((title: string, text: string) => void) | undefined;
}

export interface Compilation {
  readonly report: Report;
  /** Empty unless `report.ok`. */
  readonly bundles: Partial<Record<Target, Bundle>>;
}

/** Builds a bundle for each target. A faulty shader does not throw: its faults are in `report.diagnostics`. */
export async function compile(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Promise<Compilation> {
  const bundlers = await Promise.all(targetsOf(options).map((target) => Bundler.for(target)));
  const report = run(shaders, options, (built) => bundlers.forEach((bundler) => bundler.add(built)));
  return {
    report,
    bundles: Object.fromEntries(report.ok ? bundlers.map((bundler) => [bundler.target, bundler.finish()]) : []),
  };
}

/** Checks budgets and proofs as `compile` does, without emitting any target's code. */
export function analyse(shaders: Shader | readonly Shader[], options: CompileOptions = {}): Report {
  return run(shaders, options, () => {});
}

function run(given: Shader | readonly Shader[], options: CompileOptions, emit: (built: BuiltVariant) => void): Report {
  const { guarded = false, hoist = true, dump } = options;
  const targets = targetsOf(options);
  const shaders = inOrder(given);
  const diagnostics = new Diagnostics();
  diagnostics.add(checkFileNames(shaders));

  const reports = shaders.map((shader) => {
    const variants: VariantReport[] = [];
    for (const variant of shader.variants) {
      diagnostics.collect(shader, () => {
        const show = dump && dumper(dump, shader, variant);
        const built = buildVariant(shader, variant, { guarded, hoist, without: [], onRecorded: show?.('recorded') });
        for (const { pass, stages } of built.passes)
          show?.('shipped')(pass, { vertex: stages.vertex.module, fragment: stages.fragment.module });
        const assessment = assess(built, targets);
        variants.push(assessment.report);
        diagnostics.add(assessment.diagnostics);
        if (diagnostics.isEmpty) emit(built);
      });
    }
    return { name: shader.name, kind: shader.kind, masks: shader.masks, variants };
  });
  return {
    formatVersion: REPORT_FORMAT_VERSION,
    ok: diagnostics.isEmpty,
    shaders: reports,
    diagnostics: diagnostics.all,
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

const dumper =
  (dump: NonNullable<CompileOptions['dump']>, shader: Shader, variant: Variant) =>
  (moment: string) =>
  (pass: Pass, program: Program) => {
    for (const stage of STAGES)
      dump(`${shader.name}.${variant.name}.${pass.name}.${stage}, as ${moment}`, printModule(program[stage]));
  };
