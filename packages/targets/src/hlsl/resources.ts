/** How HLSL declares what a host binds, each in the register that the manifest gives as its slot. */

import type { StorageFormat } from '@mordant/format';
import {
  interfaceOf,
  offsetOfPart,
  partType,
  texelType,
  vectorType,
  type Module,
  type Sampler,
  type StorageBuffer,
  type StorageTexture,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';
import type { SlotTable } from '../backend.js';
import { comparingSamplersOf } from '../depth-reads.js';
import { indent } from '../text/dialect.js';
import type { Names } from '../text/names.js';
import { numericName, REGISTER_BYTES, type HlslTypes } from './types.js';

const TEXTURE_TYPES = {
  '2d': 'Texture2D',
  '2d-array': 'Texture2DArray',
  cube: 'TextureCube',
  'cube-array': 'TextureCubeArray',
  '3d': 'Texture3D',
};

const NORMALISED: Partial<Record<StorageFormat, string>> = { rgba8unorm: 'unorm ', rgba8snorm: 'snorm ' };

export const textureType = ({ dimension, depth, scalar }: Texture): string =>
  `${TEXTURE_TYPES[dimension]}<${numericName(vectorType(scalar ?? 'f32', depth ? 1 : 4))}>`;

/**
 * Direct3D 11 reads an unordered access view only if it is declared with one 32-bit channel. So a texture that is only
 * read is a shader resource, and one that is also written has a scalar for a texel.
 */
export function storageTextureType(texture: StorageTexture): string {
  const { dimension, format, access } = texture;
  const texel = numericName(access === 'read-write' ? partType(texelType(texture), 0) : texelType(texture));
  if (access === 'read') return `${TEXTURE_TYPES[dimension]}<${texel}>`;
  return `RW${TEXTURE_TYPES[dimension]}<${NORMALISED[format] ?? ''}${texel}>`;
}

export const bufferType = ({ isWritable }: StorageBuffer): string => `${isWritable ? 'RW' : ''}Buffer<uint>`;

/** A block has no instance: its members are globals. */
export const blockMemberName = (names: Names, { type }: UniformBlock, index: number): string =>
  names.ofResource(`member ${index} of ${type.name}`, type.members[index]!.name);

export function declareBlock(block: UniformBlock, slots: SlotTable, names: Names, types: HlslTypes): string[] {
  const { type } = block;
  const members = type.members.map((member, index) => {
    const offset = offsetOfPart(type, index);
    const place = `c${Math.floor(offset / REGISTER_BYTES)}${['', '.y', '.z', '.w'][(offset % REGISTER_BYTES) / 4]}`;
    return `${types.declareInBlock(member.type, blockMemberName(names, block, index))} : packoffset(${place});`;
  });
  return [
    `cbuffer ${names.of(block, type.name)} : register(b${slots.blocks.get(type.name)}) {`,
    ...indent(members),
    '};',
  ];
}

export function declareViews(module: Module, slots: SlotTable, names: Names): string[] {
  const { textures, samplers, storageBuffers, storageTextures } = interfaceOf(module);
  const comparing = comparingSamplersOf(module);
  const samplerType = (sampler: Sampler): string =>
    comparing.has(sampler) ? 'SamplerComparisonState' : 'SamplerState';
  const declare = (type: string, resource: { name: string }, letter: string, table: SlotTable['textures']): string =>
    `${type} ${names.ofResource(resource, resource.name)} : register(${letter}${table.get(resource.name)});`;
  return [
    ...textures.map((texture) => declare(textureType(texture), texture, 't', slots.textures)),
    ...samplers.map((sampler) => declare(samplerType(sampler), sampler, 's', slots.samplers)),
    ...storageBuffers.map((buffer) =>
      declare(bufferType(buffer), buffer, buffer.isWritable ? 'u' : 't', slots.storageBuffers),
    ),
    ...storageTextures.map((texture) =>
      declare(storageTextureType(texture), texture, texture.access === 'read' ? 't' : 'u', slots.storageTextures),
    ),
  ];
}
