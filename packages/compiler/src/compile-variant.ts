import {
  eachStage,
  mapStages,
  printModule,
  type Diagnostic,
  type Pass,
  type Program,
  type Shader,
  type Variant,
} from '@mordant/ir';
import { assess } from './assess.js';
import { RESOURCES_IN, SLOT_KINDS } from './bind/slots.js';
import { buildVariant, type BuiltVariant } from './build-variant.js';
import type { EmittedVariant } from './bundle/emitter.js';
import type { ResourceName } from './checks/unused-rules.js';
import { lintVariant, type Linted } from './lints/lint-variant.js';
import type { VariantReport } from './report.js';
import type { Settings } from './settings.js';

export type Dump = (title: string, text: string) => void;

export interface Outlets {
  readonly dump: Dump | undefined;
  /** Gives undefined where no code is wanted. */
  emit(this: void, built: BuiltVariant, faults: readonly Diagnostic[]): EmittedVariant | undefined;
}

/** All that is kept of a variant, so that its IR does not outlive its turn. */
export interface CompiledVariant {
  /** Plain data, but for positions that are worked out when they are read. */
  readonly findings: {
    readonly report: VariantReport;
    readonly lints: Linted | undefined;
    readonly resources: readonly ResourceName[];
  };
  readonly diagnostics: readonly Diagnostic[];
  readonly emitted: EmittedVariant | undefined;
}

export function compileVariant(
  shader: Shader,
  variant: Variant,
  settings: Settings,
  { dump, emit }: Outlets,
): CompiledVariant {
  const show = dump && dumper(dump, shader, variant);
  const { guarded, hoist, bindings } = settings;
  const built = buildVariant(shader, variant, {
    guarded,
    hoist,
    bindings,
    targets: settings.platforms.map(({ target }) => target),
    without: [],
    onRecorded: show?.('recorded'),
  });
  for (const { pass, stages } of built.passes)
    show?.('shipped')(
      pass,
      mapStages(stages, ({ module }) => module),
    );
  const { report, diagnostics } = assess(built, settings);
  const lints = settings.lints.length > 0 ? lintVariant(shader, variant, settings) : undefined;
  const resources = built.passes.flatMap((pass) => [
    ...SLOT_KINDS.flatMap((kind) => pass.resources[RESOURCES_IN[kind]].map(({ name }) => ({ kind, name }))),
    ...pass.resources.storageBuffers.map(({ name }) => ({ kind: 'buffers' as const, name })),
    ...pass.resources.storageTextures.map(({ name }) => ({ kind: 'textures' as const, name })),
  ]);
  return { findings: { report, lints, resources }, diagnostics, emitted: emit(built, diagnostics) };
}

const dumper = (dump: Dump, shader: Shader, variant: Variant) => (moment: string) => (pass: Pass, program: Program) => {
  for (const module of eachStage(program))
    dump(`${shader.name}.${variant.name}.${pass.name}.${module.stage}, as ${moment}`, printModule(module));
};
