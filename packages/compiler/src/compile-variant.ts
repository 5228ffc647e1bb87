import { lintVariant, type Linted, type VariantReport } from '@mordant/analysis';
import { Emitter, type EmittedVariant } from '@mordant/export';
import type { BuiltVariant, Diagnostic, HostedVariant, RecordableShader, Variant } from '@mordant/ir';
import { liveCode } from '@mordant/passes';
import { RESOURCES_IN, SLOT_KINDS } from '@mordant/targets';
import { assess } from './assess/assess.js';
import type { ResourceName } from './checks/unused-rules.js';
import { traceOf, type Observer } from './observer.js';
import type { Settings } from './settings.js';
import { VariantBuilds } from './variant-builds.js';

/** All that is kept of a variant, so that its IR can be freed. */
export interface CompiledVariant {
  readonly findings: VariantFindings;
  readonly diagnostics: readonly Diagnostic[];
  readonly emitted: EmittedVariant | undefined;
  /** It is IR, so a material with a host never goes through the cache. */
  readonly hosted?: HostedVariant | undefined;
}

/** Plain data, except for positions, which are resolved when they are read. */
export interface VariantFindings {
  readonly report: VariantReport;
  readonly lints: Linted | undefined;
  readonly resources: readonly ResourceName[];
}

interface Outlets {
  /** Absent where no code is wanted. */
  readonly emission:
    { readonly emitter: Emitter; readonly passNames: readonly string[]; readonly despiteFaults: boolean } | undefined;
  readonly observe: Observer | undefined;
}

/** Records, legalises, optimises, binds and writes SPIR-V. Then the analyses and the printers read that. */
export function compileVariant(
  shader: RecordableShader,
  variant: Variant,
  settings: Settings,
  { emission, observe }: Outlets,
): CompiledVariant {
  const { instrumented, hoist, bindings, platforms } = settings;
  const builds = new VariantBuilds(shader, variant, { instrumented, hoist, bindings, platforms, observe });
  const { report, diagnostics } = assess(builds, settings);
  const lints = settings.lints.length > 0 ? lint(shader, variant, settings) : undefined;
  const findings = { report, lints, resources: resourceNamesOf(builds.shipped) };
  const { hosted } = builds.shipped;
  if (hosted) return { findings, diagnostics, emitted: undefined, hosted };
  if (!emission || (diagnostics.length > 0 && !emission.despiteFaults))
    return { findings, diagnostics, emitted: undefined };
  const entries = platforms.map((platform) => [
    platform.target,
    emission.emitter.emit(builds.on(platform), platform, emission.passNames, (pass) =>
      traceOf(observe, pass, platform.target),
    ),
  ]);
  return { findings, diagnostics, emitted: Object.fromEntries(entries) };
}

/** The lints read live code before any work is hoisted, since a faulty operation would fail on the host too. */
function lint(shader: RecordableShader, variant: Variant, { instrumented, lints }: Settings): Linted {
  const lintWith = (allSites: boolean): Linted => {
    const recorded = shader.passes.map((pass) => shader.record({ variant, pass, without: [], instrumented, allSites }));
    const programs = recorded.map((program) => liveCode(program, { parameters: shader.parameterBlock }));
    return lintVariant(shader, programs, lints);
  };
  // Most instructions are recorded without their line, so a variant with findings is recorded again with all.
  const linted = lintWith(false);
  return linted.findings.length === 0 ? linted : lintWith(true);
}

const resourceNamesOf = ({ passes }: BuiltVariant): ResourceName[] =>
  passes.flatMap(({ resources }) => [
    ...SLOT_KINDS.flatMap((kind) => resources[RESOURCES_IN[kind]].map(({ name }) => ({ kind, name }))),
    ...resources.storageBuffers.map(({ name }) => ({ kind: 'buffers' as const, name })),
    ...resources.storageTextures.map(({ name }) => ({ kind: 'textures' as const, name })),
  ]);
