/** What a module declares outside its functions. */

import {
  byPlacement,
  interfaceOf,
  walkModule,
  type Memory,
  type Module,
  type Sampler,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';
import type { WgslTypes } from './types.js';

export type Resource = UniformBlock | Texture | Sampler | Memory;

const DIMENSIONS = { '2d': '2d', '2d-array': '2d_array', cube: 'cube', '3d': '3d' };

export function resourcesOf(module: Module): Resource[] {
  const { blocks, textures, samplers, storageBuffers, storageTextures, workgroupMemory } = interfaceOf(module);
  const bound = [...blocks, ...textures, ...samplers, ...storageBuffers, ...storageTextures];
  return [...bound.toSorted(byPlacement), ...workgroupMemory];
}

export function declareResources(module: Module, types: WgslTypes, nameOf: (resource: Resource) => string): string[] {
  const comparing = new Set<Sampler | undefined>();
  walkModule(module, (read) => {
    if (read.op === 'texture' && read.mode === 'compare') comparing.add(read.sampler);
  });
  return resourcesOf(module).map((resource) => {
    const placement = 'placement' in resource ? resource.placement : undefined;
    const binding = placement ? `@group(${placement.group}) @binding(${placement.binding}) ` : '';
    const type = 'type' in resource ? types.name(resource.type) : handleType(resource, comparing);
    return `${binding}var${addressSpaceOf(resource)} ${nameOf(resource)}: ${type};`;
  });
}

function addressSpaceOf(resource: Resource): string {
  if (!('space' in resource) || resource.space === 'image') return '';
  if (resource.space !== 'buffer') return `<${resource.space}>`;
  return `<storage, ${resource.isWritable ? 'read_write' : 'read'}>`;
}

function handleType(handle: Exclude<Resource, { type: unknown }>, comparing: ReadonlySet<unknown>): string {
  if (!('dimension' in handle)) return comparing.has(handle) ? 'sampler_comparison' : 'sampler';
  const dimension = DIMENSIONS[handle.dimension];
  if ('format' in handle) return `texture_storage_${dimension}<${handle.format}, write>`;
  return handle.depth ? `texture_depth_${dimension}` : `texture_${dimension}<f32>`;
}
