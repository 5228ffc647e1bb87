import type { BindingRules } from '@mordant/analysis';
import {
  eachStage,
  hostOf,
  mapStages,
  ShaderError,
  validate,
  type BuiltVariant,
  type Module,
  type MovedSample,
  type RecordableShader,
  type RecordRequest,
  type ShippedStage,
  type Variant,
} from '@mordant/ir';
import {
  DeclarationCheck,
  Hoister,
  isOnlySeen,
  optimise,
  optimiseForeign,
  optimiseHosted,
  type ForeignNeeds,
} from '@mordant/passes';
import { readSpirv, writeSpirv } from '@mordant/spirv';
import { DEFAULT_TARGETS, descriptorOf, foreignRewritesOf, type ForeignPlatform } from '@mordant/targets';
import { bind } from './bind/bind.js';
import { resourcesOf } from './bind/resources.js';
import { splitIntoFunctions } from './hosted/functions.js';
import { traceOf, type Observer } from './observer.js';

export interface BuildOptions extends Pick<RecordRequest, 'instrumented' | 'without'> {
  /** Whether to hoist work into the packing program. Default: true. */
  readonly hoist?: boolean;
  readonly bindings?: BindingRules | undefined;
  /** Only a foreign shader depends on them. Default: the targets of a build that names none, with no restrictions. */
  readonly platforms?: readonly ForeignPlatform[] | undefined;
  /** Sees each pass's stages as they are recorded, after each change, and as they ship. */
  readonly observe?: Observer | undefined;
}

/** Compiles one variant to SPIR-V and reads that back, so that all later stages start from the code that ships. */
export function buildVariant(shader: RecordableShader, variant: Variant, options: BuildOptions): BuiltVariant {
  try {
    return build(shader, variant, options, false);
  } catch (error) {
    // Most instructions are recorded without their line. One with an error gets it from a second, slower recording.
    const lacksLine = error instanceof ShaderError && error.diagnostics.some(({ position }) => !position);
    if (!lacksLine) throw error;
    return build(shader, variant, { ...options, observe: undefined }, true);
  }
}

function build(shader: RecordableShader, variant: Variant, options: BuildOptions, allSites: boolean): BuiltVariant {
  const {
    instrumented,
    without,
    observe,
    hoist = true,
    platforms = DEFAULT_TARGETS.map((target) => ({ target })),
  } = options;
  const parameters = shader.parameterBlock;
  const host = hostOf(shader);
  // An exported material must work with no script, so nothing can be left to a packing program.
  const hoister = hoist && !host ? new Hoister(parameters) : undefined;
  const declarations = new DeclarationCheck(parameters.variable);
  const moved = shader.passes.map((): MovedSample[] => []);
  const optimised = shader.passes.map((pass, index) => {
    const recorded = shader.record({ variant, pass, without, instrumented, allSites });
    for (const module of eachStage(recorded)) observe?.(pass, 'as recorded', module);
    const context = { parameters, moved: moved[index]!, trace: traceOf(observe, pass) };
    if (shader.kind === 'foreign')
      return mapStages(recorded, (module) => optimiseForeign(module, foreignNeedsOf(platforms), context));
    for (const module of eachStage(recorded)) declarations.check(module);
    if (host && !recorded.compute) return optimiseHosted(recorded, host, context);
    return optimise(recorded, { ...context, hoister, isOnlySeen: isOnlySeen(shader, pass) });
  });
  const hoisted = hoister?.hoisted ?? [];
  const blocks = hoisted.map(({ block }) => block);
  const { programs, materialBlock } = bind(shader, optimised, blocks, options.bindings);
  const passes = programs.map((program, index) => {
    const [pass, stages] = [shader.passes[index]!, mapStages(program, ship)];
    for (const { module } of eachStage(stages)) observe?.(pass, 'as shipped', module);
    return { pass, stages, resources: resourcesOf(program), moved: moved[index]! };
  });
  const built = { shader, variant, materialBlock, hoisted, passes, engineBlocks: declarations.engineBlocks };
  return host ? { ...built, hosted: splitIntoFunctions(built, host) } : built;
}

function foreignNeedsOf(platforms: readonly ForeignPlatform[]): ForeignNeeds {
  const rules = platforms.map(({ target }) => descriptorOf(target).foreign);
  const fetches = platforms.map(({ target }) => descriptorOf(target).framebufferFetch);
  return {
    framebufferFetch: fetches.includes(undefined)
      ? undefined
      : fetches.includes('on request')
        ? 'on request'
        : 'by default',
    fullPrecision: rules.some(({ keepsMediump }) => !keepsMediump),
    uniformSamples: rules.some(({ needsUniformSamples }) => needsUniformSamples),
    rewrites: platforms.flatMap(foreignRewritesOf),
  };
}

function ship(module: Module): ShippedStage {
  validate(module);
  const spirv = writeSpirv(module);
  return { spirv, module: readSpirv(spirv) };
}
