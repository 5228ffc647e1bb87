import type { Stage } from '@mordant/format';
import type { ByStage, Sampler, ShippedStage, Traced } from '@mordant/ir';

/** Each resource's index, in a target that has flat tables. Blocks are keyed by the name of their type. */
export interface SlotTable {
  readonly blocks: ReadonlyMap<string, number>;
  readonly textures: ReadonlyMap<string, number>;
  readonly samplers: ReadonlyMap<string, number>;
  readonly storageBuffers: ReadonlyMap<string, number>;
  readonly storageTextures: ReadonlyMap<string, number>;
  /** Where a stage measures a buffer on Metal: the slot of a buffer that has the bytes of each storage buffer, by slot. */
  readonly bufferSizes?: { readonly slot: number; readonly stages: readonly Stage[] } | undefined;
}

export type SamplerState = NonNullable<Sampler['state']>;

/** The samplers that the code declares itself and no host binds, by name. */
export type ConstantSamplers = ReadonlyMap<string, SamplerState>;

/**
 * One pass, as the compiler leaves it: functions touch no resource, computed indices and shift counts are in range,
 * and signed remainders have no negative operand.
 */
export interface BackendInput extends Traced {
  /** For entry points, where the target lets them have names. */
  readonly name: string;
  readonly stages: ByStage<ShippedStage>;
  readonly slots: SlotTable;
  readonly constantSamplers: ConstantSamplers;
  /** Leaves clip space, `fragCoord` and the names of varyings as they are, for a shader whose host already exists. */
  readonly isVerbatim?: boolean;
}

export interface EmittedStage {
  readonly code: string | Uint8Array;
  readonly entryPoint: string;
  /** Present where the stage must be compiled without its target's fast maths. */
  readonly fastMath?: false;
}

export interface BackendOutput {
  readonly stages: ByStage<EmittedStage>;
  /**
   * What blocks and textures are called in the code, on a target whose hosts bind by name. `levels` has, by a texture's
   * name, the uniform in which the host states its number of mip levels.
   */
  readonly identifiers?: Readonly<Record<'blocks' | 'textures' | 'levels', ReadonlyMap<string, string>>>;
}

/** Emits the passes of one bundle, one at a time. */
export type Backend = (input: BackendInput) => BackendOutput;
