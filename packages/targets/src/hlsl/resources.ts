/** How HLSL declares what a host binds, each in the register that the manifest gives as its slot. */

import type { StorageFormat } from '@mordant/format';
import {
  interfaceOf,
  offsetOfPart,
  walkModule,
  type Module,
  type Sampler,
  type StorageBuffer,
  type StorageTexture,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';
import type { SlotTable } from '../backend.js';
import { indent } from '../text/dialect.js';
import type { Names } from '../text/names.js';
import { REGISTER_BYTES, type HlslTypes } from './types.js';

const TEXTURE_TYPES = { '2d': 'Texture2D', '2d-array': 'Texture2DArray', cube: 'TextureCube', '3d': 'Texture3D' };

const TEXEL_TYPES: Record<StorageFormat, string> = {
  rgba8unorm: 'unorm float4',
  rgba8snorm: 'snorm float4',
  rgba16float: 'float4',
  rgba32float: 'float4',
  r32float: 'float4',
};

export const textureType = ({ dimension, depth }: Texture): string =>
  `${TEXTURE_TYPES[dimension]}<${depth ? 'float' : 'float4'}>`;

export const storageTextureType = ({ dimension, format }: StorageTexture): string =>
  `RW${TEXTURE_TYPES[dimension]}<${TEXEL_TYPES[format]}>`;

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
  const comparing = new Set<Sampler | undefined>();
  walkModule(module, (read) => read.op === 'texture' && read.mode === 'compare' && comparing.add(read.sampler));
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
    ...storageTextures.map((texture) => declare(storageTextureType(texture), texture, 'u', slots.storageTextures)),
  ];
}
