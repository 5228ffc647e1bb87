/** A variant as the compiler leaves it. The analyses, the targets and the CPU renderer all start from this. */

import type { Stage } from '@mordant/format';
import type { HostedVariant } from './hosted.js';
import type { Module, Origin, Owner, Sample, Structured } from './instructions.js';
import type { StorageBuffer, StorageTexture } from './memory.js';
import type { ParameterBlock } from './parameter-block.js';
import type { Sampler, Texture, UniformBlock, Variable } from './resources.js';
import type { RecordableShader } from './shader.js';
import type { ByStage } from './stages.js';
import type { Pass, Variant } from './variant.js';

export interface BuiltVariant {
  readonly shader: RecordableShader;
  readonly variant: Variant;
  readonly materialBlock: MaterialBlock;
  readonly hoisted: readonly Hoisted[];
  readonly passes: readonly BuiltPass[];
  /** The names of the blocks that the engine's code reads, whether or not that code survives. */
  readonly engineBlocks: ReadonlySet<string>;
  /** For a material with a host: the same code, split into functions. */
  readonly hosted?: HostedVariant;
}

export interface BuiltPass {
  readonly pass: Pass;
  readonly stages: ByStage<ShippedStage>;
  /** The declarations behind the bindings, with what SPIR-V does not carry: sampler states, colour spaces and sites. */
  readonly resources: PassResources;
  readonly moved: readonly MovedSample[];
}

/** A stage's final SPIR-V, and the IR that is read back from it. */
export interface ShippedStage {
  readonly spirv: SpirvModule;
  readonly module: Module;
}

export interface SpirvModule {
  readonly words: Uint32Array;
  /** By word offset. Like `OpLine`, an entry holds until the next one. */
  readonly origins: ReadonlyMap<number, readonly Origin[]>;
}

export interface PassResources {
  readonly blocks: readonly Used<UniformBlock>[];
  readonly textures: readonly Used<Texture>[];
  readonly samplers: readonly Used<Sampler>[];
  readonly storageBuffers: readonly Used<StorageBuffer>[];
  readonly storageTextures: readonly Used<StorageTexture>[];
}

/** A resource, and the stages of a pass that use it. */
export interface Used<T> {
  readonly name: string;
  readonly resource: T;
  readonly stages: Stage[];
}

/** The parameters and hoisted values that some stage reads, in their final layout. */
export interface MaterialBlock extends ParameterBlock {
  /** For each source block, the index in this block of each member that was kept. */
  readonly positions: ReadonlyMap<Variable, ReadonlyMap<number, number>>;
}

/** A value that the packing program computes instead of the shader. */
export interface Hoisted {
  /** A block of one member, which is later merged into the material's. */
  readonly block: ParameterBlock;
  readonly owner: Owner | undefined;
  /** An estimate of the scalar instructions saved, for each iteration if it is a table. */
  readonly saved: number;
}

/** A sample that was moved out of per-pixel control flow. */
export interface MovedSample {
  readonly sample: Sample;
  readonly outOf: Structured;
}
