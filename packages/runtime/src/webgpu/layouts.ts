/** The bind group layouts of a pass or a kernel. */

import type { Binding, SamplerBinding } from '@mordant/format';
import { checkLimits, largestBlock, lengthFor, mostInOneStage, type Need } from '../drawing/limits.js';
import type { PreparedPass, Program } from '../drawing/material.js';
import { isFiltering, textureUsesOf, type TextureUse } from '../drawing/texture-uses.js';
import { BindGroups } from './bind-groups.js';
import { STAGE } from './flags.js';
import { createSampler } from './pipeline.js';

/** What a pass and a kernel both have, beside their pipelines. */
export interface LaidOut extends PreparedPass {
  /** By group. */
  readonly layouts: readonly GPUBindGroupLayout[];
  readonly groups: readonly BindGroups[];
  readonly textures: readonly TextureUse[];
  readonly samplers: readonly (SamplerBinding & { readonly samplerObject: GPUSampler })[];
}

export type LayoutEntry = GPUBindGroupLayoutEntry & Pick<Binding, 'group'>;

export const entryOf = ({ group, binding, stages }: Binding, kind: Partial<GPUBindGroupLayoutEntry>): LayoutEntry => ({
  group,
  binding,
  visibility: stages.reduce((all, stage) => all | STAGE[stage], 0),
  ...kind,
});

/** Compatibility mode reads depth raw only as floats, so the code declares it so unless it also compares. */
function sampleTypeOf({ sampleType, depth, rawDepth, state, filters }: TextureUse): GPUTextureSampleType {
  if (depth && (state.compare || !rawDepth)) return 'depth';
  return sampleType ?? (filters ? 'float' : 'unfilterable-float');
}

/** It first checks the device's limits, with the further ones in `needs`. There is a layout for each group up to the last. */
export function layOut<Manifest extends Program>(
  device: GPUDevice,
  manifest: Manifest,
  needs: readonly Need<string>[],
  storage: readonly LayoutEntry[] = [],
): LaidOut & { readonly manifest: Manifest } {
  const { name, blocks, samplers } = manifest;
  const textures = textureUsesOf(manifest);
  // A browser from before compatibility mode has neither the limit nor the feature.
  const isCompatibility =
    'maxStorageBuffersInVertexStage' in device.limits && !device.features.has('core-features-and-limits');
  if (isCompatibility && textures.some(({ dimension }) => dimension === 'cube-array'))
    throw new Error('Compatibility mode has no cube arrays.');
  const entries = [
    ...storage,
    ...blocks.map((block) => entryOf(block, { buffer: { minBindingSize: block.byteLength } })),
    ...textures.map((use) =>
      entryOf(use, {
        texture: {
          viewDimension: use.dimension,
          sampleType: sampleTypeOf(use),
        },
      }),
    ),
    ...samplers.map(({ state, ...binding }) =>
      entryOf(binding, {
        sampler: { type: state.compare ? 'comparison' : isFiltering(state) ? 'filtering' : 'non-filtering' },
      }),
    ),
  ];
  const length = lengthFor(entries, 'group');
  checkLimits(
    [
      ['maxSampledTexturesPerShaderStage', mostInOneStage(textures)],
      ['maxSamplersPerShaderStage', mostInOneStage(samplers)],
      ['maxUniformBuffersPerShaderStage', mostInOneStage(blocks)],
      ['maxUniformBufferBindingSize', largestBlock(manifest)],
      ['maxBindGroups', length],
      ['maxBindingsPerBindGroup', lengthFor(entries, 'binding')],
      ...needs,
    ],
    (limit) => device.limits[limit as keyof GPUSupportedLimits] as number,
  );
  const layouts = Array.from({ length }, (_, index) =>
    device.createBindGroupLayout({ entries: entries.filter(({ group }) => group === index) }),
  );
  return {
    name,
    manifest,
    textures,
    layouts,
    groups: layouts.map((layout) => new BindGroups(device, layout)),
    samplers: samplers.map((binding) => ({ ...binding, samplerObject: createSampler(device, binding.state) })),
  };
}
