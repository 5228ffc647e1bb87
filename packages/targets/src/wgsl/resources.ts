/** What a module declares outside its functions. */

import {
  atomicMemoryOf,
  byPlacement,
  interfaceOf,
  type Memory,
  type Module,
  type Sampler,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';
import { comparingSamplersOf } from '../depth-reads.js';
import { storageTextureType, textureType } from './textures.js';
import type { WgslTypes } from './types.js';

export type Resource = UniformBlock | Texture | Sampler | Memory;

export function resourcesOf(module: Module): Resource[] {
  const { blocks, textures, samplers, storageBuffers, storageTextures, workgroupMemory } = interfaceOf(module);
  const bound = [...blocks, ...textures, ...samplers, ...storageBuffers, ...storageTextures];
  return [...bound.toSorted(byPlacement), ...workgroupMemory];
}

export function declareResources(
  module: Module,
  types: WgslTypes,
  nameOf: (resource: Resource) => string,
  isDepthType: (texture: Texture) => boolean,
): string[] {
  const comparing = comparingSamplersOf(module);
  const atomics: ReadonlySet<Resource> = atomicMemoryOf(module);
  function typeOf(resource: Resource): string {
    if ('type' in resource) return atomics.has(resource) ? types.atomicName(resource.type) : types.name(resource.type);
    if (!('dimension' in resource)) return comparing.has(resource) ? 'sampler_comparison' : 'sampler';
    return 'format' in resource ? storageTextureType(resource) : textureType(resource, isDepthType(resource));
  }
  return resourcesOf(module).map((resource) => {
    const placement = 'placement' in resource ? resource.placement : undefined;
    const binding = placement ? `@group(${placement.group}) @binding(${placement.binding}) ` : '';
    return `${binding}var${addressSpaceOf(resource)} ${nameOf(resource)}: ${typeOf(resource)};`;
  });
}

function addressSpaceOf(resource: Resource): string {
  if (!('space' in resource) || resource.space === 'image') return '';
  if (resource.space !== 'buffer') return `<${resource.space}>`;
  return `<storage, ${resource.isWritable ? 'read_write' : 'read'}>`;
}
