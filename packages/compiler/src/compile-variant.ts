import { printModule, STAGES, type Pass, type Program, type Shader, type Variant } from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import { assess, type Assessment } from './assess.js';
import { buildVariant, type BuildOptions, type BuiltVariant } from './build-variant.js';
import type { EmittedVariant } from './bundle/emitter.js';

/** Plain data that decides a variant's result, with its shader. All of it is part of the cache's key. */
export interface Settings extends Required<Omit<BuildOptions, 'without' | 'onRecorded'>> {
  readonly targets: readonly Target[];
}

export type Dump = (title: string, text: string) => void;

export interface Outlets {
  readonly dump: Dump | undefined;
  /** Absent where no code is wanted. */
  readonly emit: ((built: BuiltVariant) => EmittedVariant) | undefined;
}

/** All that is kept of a variant, so that its IR does not outlive its turn. */
export interface CompiledVariant extends Assessment {
  readonly emitted: EmittedVariant | undefined;
}

export function compileVariant(
  shader: Shader,
  variant: Variant,
  { targets, ...options }: Settings,
  { dump, emit }: Outlets,
): CompiledVariant {
  const show = dump && dumper(dump, shader, variant);
  const built = buildVariant(shader, variant, { ...options, without: [], onRecorded: show?.('recorded') });
  for (const { pass, stages } of built.passes)
    show?.('shipped')(pass, { vertex: stages.vertex.module, fragment: stages.fragment.module });
  const assessment = assess(built, targets);
  return { ...assessment, emitted: assessment.diagnostics.length === 0 ? emit?.(built) : undefined };
}

const dumper = (dump: Dump, shader: Shader, variant: Variant) => (moment: string) => (pass: Pass, program: Program) => {
  for (const stage of STAGES)
    dump(`${shader.name}.${variant.name}.${pass.name}.${stage}, as ${moment}`, printModule(program[stage]));
};
