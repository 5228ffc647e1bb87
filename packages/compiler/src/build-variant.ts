import {
  eachStage,
  mapStages,
  ShaderError,
  validate,
  type ByStage,
  type Module,
  type Pass,
  type Program,
  type RecordRequest,
  type Shader,
  type Variant,
} from '@mordant/ir';
import { TARGETS, type Target } from '@mordant/runtime';
import { readSpirv, writeSpirv } from '@mordant/spirv';
import type { ShippedStage } from '@mordant/targets';
import { isOnlySeen } from './analyses/error-budget.js';
import { bind } from './bind/bind.js';
import type { MaterialBlock } from './bind/material-block.js';
import { resourcesOf, type PassResources } from './bind/resources.js';
import { DeclarationCheck } from './checks/declarations.js';
import type { BindingRules } from './config.js';
import { optimiseForeign } from './foreign/optimise.js';
import { optimise } from './optimise.js';
import type { MovedSample } from './passes/hoist-derivatives.js';
import { Hoister, type Hoisted } from './passes/hoist.js';

export interface BuiltPass {
  readonly pass: Pass;
  readonly stages: ByStage<ShippedStage>;
  /** The declarations behind the bindings, with what SPIR-V does not carry: sampler states, colour spaces and sites. */
  readonly resources: PassResources;
  readonly moved: readonly MovedSample[];
}

export interface BuiltVariant {
  readonly shader: Shader;
  readonly variant: Variant;
  readonly options: BuildOptions;
  readonly materialBlock: MaterialBlock;
  readonly hoisted: readonly Hoisted[];
  readonly passes: readonly BuiltPass[];
  /** The names of the blocks that the engine's code reads, whether or not that code survives. */
  readonly engineBlocks: ReadonlySet<string>;
}

export interface BuildOptions extends Pick<RecordRequest, 'guarded' | 'without'> {
  /** Default: true. */
  readonly hoist?: boolean;
  readonly bindings?: BindingRules | undefined;
  /** Only a foreign shader depends on them. Default: all. */
  readonly targets?: readonly Target[] | undefined;
  readonly onRecorded?: ((pass: Pass, program: Program) => void) | undefined;
}

/** Takes one variant as far as SPIR-V, and reads that back: all later stages start from the words that ship. */
export function buildVariant(shader: Shader, variant: Variant, options: BuildOptions): BuiltVariant {
  try {
    return build(shader, variant, options, false);
  } catch (error) {
    // Most instructions are recorded without their line. One that is at fault gets it from a second, slower recording.
    const lacksLine = error instanceof ShaderError && error.diagnostics.some(({ position }) => !position);
    if (!lacksLine) throw error;
    return build(shader, variant, { ...options, onRecorded: undefined }, true);
  }
}

function build(shader: Shader, variant: Variant, options: BuildOptions, allSites: boolean): BuiltVariant {
  const { guarded, without, onRecorded, hoist = true } = options;
  const hoister = hoist ? new Hoister(shader.parameterBlock) : undefined;
  const declarations = new DeclarationCheck(shader.parameterBlock.variable);
  const optimised = shader.passes.map((pass) => {
    const recorded = shader.record({ variant, pass, without, guarded, allSites });
    onRecorded?.(pass, recorded);
    if (shader.foreign) return optimiseForeign(recorded, shader.parameterBlock, options.targets ?? TARGETS);
    for (const module of eachStage(recorded)) declarations.check(module);
    return optimise(recorded, shader.parameterBlock, hoister, isOnlySeen(shader, pass));
  });
  const hoisted = hoister?.hoisted ?? [];
  const { programs, materialBlock } = bind(
    shader,
    optimised.map(({ program }) => program),
    hoisted.map(({ block }) => block),
    options.bindings,
  );
  const passes = programs.map((program, index) => ({
    pass: shader.passes[index]!,
    stages: mapStages(program, ship),
    resources: resourcesOf(program),
    moved: optimised[index]!.moved,
  }));
  return { shader, variant, options, materialBlock, hoisted, passes, engineBlocks: declarations.engineBlocks };
}

function ship(module: Module): ShippedStage {
  validate(module);
  const spirv = writeSpirv(module);
  return { spirv, module: readSpirv(spirv) };
}
