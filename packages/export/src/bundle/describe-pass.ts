import type { Binding, Bindings, KernelManifest, PassManifest, StageManifest } from '@mordant/format';
import {
  comparesDepth,
  describeMembers,
  engineTexturesOf,
  interfaceOf,
  isQuery,
  locatedValuesOf,
  samplersByTexture,
  sizeOf,
  textureReadsOf,
  type BuiltPass,
  type BuiltVariant,
  type ByStage,
  type Placement,
  type Used,
} from '@mordant/ir';
import type { BackendOutput, ConstantSamplers, PassSlots, Platform, SlotTable } from '@mordant/targets';
import { describeBuffer } from './describe-storage.js';

export interface PassOnTarget {
  readonly platform: Platform;
  readonly slots: PassSlots;
  /** No host binds these, so the manifest leaves them out. */
  readonly constantSamplers: ConstantSamplers;
  readonly identifiers: BackendOutput['identifiers'];
  readonly stages: ByStage<StageManifest>;
}

const SAMPLE_TYPES = { i32: 'sint', u32: 'uint' } as const;

const rawDepthsOf = (pass: BuiltPass): string[] =>
  textureReadsOf(pass)
    .filter(({ texture, mode }) => texture.depth && !comparesDepth(mode) && !isQuery(mode))
    .map(({ texture }) => texture.name);

/** A pass's entry in the manifest. */
export function describePass(
  { shader, materialBlock }: BuiltVariant,
  built: BuiltPass,
  { platform, slots, constantSamplers, identifiers, stages }: PassOnTarget,
): PassManifest | KernelManifest {
  const { pass, resources } = built;
  const samplerNames = new Map([...samplersByTexture(built)].filter(([, sampler]) => !constantSamplers.has(sampler)));

  function binding(
    kind: Exclude<keyof SlotTable, 'bufferSizes'>,
    { name, resource, stages: users }: Used<{ readonly placement?: Placement }>,
  ): Binding {
    const hasSlot = platform.tables && (kind !== 'samplers' || 'samplers' in platform.tables.sizes);
    const identifier = kind === 'blocks' || kind === 'textures' ? identifiers?.[kind].get(name) : undefined;
    return {
      name,
      stages: users,
      ...resource.placement!,
      ...(hasSlot && { slot: slots[kind].get(name)! }),
      ...(identifier && { identifier }),
    };
  }

  const rawDepths = resources.textures.some(({ resource }) => resource.depth) ? rawDepthsOf(built) : [];
  const storageBuffers = resources.storageBuffers.map((used) => ({
    ...binding('storageBuffers', used),
    ...describeBuffer(used.resource),
  }));
  const bindings: Bindings = {
    blocks: resources.blocks.map((used) => ({
      ...binding('blocks', used),
      owner: used.resource === materialBlock.variable ? 'material' : 'host',
      byteLength: sizeOf(used.resource.type),
      members: describeMembers(used.resource.type),
    })),
    textures: resources.textures.map((used) => ({
      ...binding('textures', used),
      owner: engineTexturesOf(shader).includes(used.name) ? 'engine' : 'material',
      dimension: used.resource.dimension,
      depth: used.resource.depth,
      ...(rawDepths.includes(used.name) && { rawDepth: true }),
      ...(used.resource.scalar && { sampleType: SAMPLE_TYPES[used.resource.scalar] }),
      ...(identifiers?.levels.has(used.name) && { levelsIdentifier: identifiers.levels.get(used.name)! }),
      colorSpace: used.resource.colorSpace!,
      neutral: used.resource.neutral!,
      sampler: samplerNames.get(used.name) ?? null,
    })),
    samplers: resources.samplers
      .filter(({ name }) => !constantSamplers.has(name))
      .map((used) => ({ ...binding('samplers', used), state: used.resource.state! })),
    ...(slots.bufferSizes && { bufferSizes: slots.bufferSizes }),
  };
  if (stages.compute) {
    return {
      name: pass.name,
      stage: stages.compute,
      workgroupSize: built.stages.compute!.module.workgroupSize!,
      ...bindings,
      storageBuffers,
      storageTextures: resources.storageTextures.map((used) => ({
        ...binding('storageTextures', used),
        dimension: used.resource.dimension,
        format: used.resource.format,
        ...(used.resource.access !== 'write' && { access: used.resource.access }),
      })),
    };
  }
  const attributes = locatedValuesOf(interfaceOf(built.stages.vertex!.module).inputs);
  const { outputs } = interfaceOf(built.stages.fragment!.module);
  return {
    name: pass.name,
    state: pass.state,
    stages,
    attributes,
    ...(slots.vertexBuffers.length > 0 && {
      vertexBufferSlot: slots.vertexBuffers[0]!,
      vertexBufferSlots: slots.vertexBuffers,
    }),
    colorTargets: locatedValuesOf(outputs),
    writesDepth: outputs.some(({ slot }) => slot === 'fragDepth'),
    ...bindings,
    ...(storageBuffers.length > 0 && { storageBuffers }),
  };
}
