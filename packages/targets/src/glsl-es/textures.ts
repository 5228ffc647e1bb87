/** How GLSL ES declares and reads textures. */

import type { StorageFormat } from '@mordant/format';
import {
  coordinateCount,
  isGather,
  scalarOf,
  texelType,
  type StorageTexture,
  type Texture,
  type TextureOperands,
  type TextureRead,
} from '@mordant/ir';
import { call, postfix, present, primary, type Expression } from '../text/expression.js';

const SHAPES = { '2d': '2D', '2d-array': '2DArray', cube: 'Cube', 'cube-array': 'CubeArray', '3d': '3D' };
const PREFIXES = { f32: '', i32: 'i', u32: 'u', bool: '' };

export const IMAGE_FORMATS: Record<StorageFormat, string> = {
  rgba8unorm: 'rgba8',
  rgba8snorm: 'rgba8_snorm',
  rgba16float: 'rgba16f',
  rgba32float: 'rgba32f',
  r32float: 'r32f',
  r32uint: 'r32ui',
  r32sint: 'r32i',
  rgba8uint: 'rgba8ui',
  rgba8sint: 'rgba8i',
  rgba16uint: 'rgba16ui',
  rgba16sint: 'rgba16i',
  rgba32uint: 'rgba32ui',
  rgba32sint: 'rgba32i',
};

export const samplerType = ({ dimension, scalar }: Texture, compares: boolean): string =>
  `${PREFIXES[scalar ?? 'f32']}sampler${SHAPES[dimension]}${compares ? 'Shadow' : ''}`;

export const imageType = (texture: StorageTexture): string =>
  `${PREFIXES[scalarOf(texelType(texture))]}image${SHAPES[texture.dimension]}`;

/** A layer is one more coordinate. */
export const texelAt = (address: readonly Expression[]): Expression =>
  address.length > 1 ? call('ivec3', ...address) : address[0]!;

export function spellRead(
  { texture, mode }: TextureRead,
  sampler: Expression,
  { coordinates, layer, reference, bias, level, dx, dy, component }: TextureOperands<Expression>,
  offset: Expression | undefined,
): Expression {
  if (!coordinates) return call('textureSize', sampler, level!);
  const axes = coordinateCount(texture);
  // The reference is one more coordinate too, where there is room for it.
  const isApart = isGather(mode) || texture.dimension === 'cube-array';
  const extras = present(layer, isApart ? undefined : reference);
  const where =
    extras.length === 0
      ? coordinates
      : call(`${mode === 'fetch' ? 'ivec' : 'vec'}${axes + extras.length}`, coordinates, ...extras);
  const read = (name: string, ...before: Expression[]): Expression =>
    call(offset ? `${name}Offset` : name, sampler, where, ...before, ...present(offset, bias, component));
  if (isGather(mode)) return read('textureGather', ...present(reference));
  if (reference) {
    // A shadow cube array takes neither a level nor gradients, so it reads level 0 only with a sampler that has no mipmaps.
    if (isApart) return read('texture', reference);
    // Only the 2D shadow sampler has textureLod. Gradients of zero choose level 0 as well.
    const flat = primary(`vec${axes}(0.0)`);
    return texture.dimension === '2d' ? read('textureLod', primary('0.0')) : read('textureGrad', flat, flat);
  }
  const name = mode === 'fetch' ? 'texelFetch' : level ? 'textureLod' : dx ? 'textureGrad' : 'texture';
  const texel = read(name, ...present(level, dx, dy));
  return texture.depth ? postfix(texel, '.x') : texel;
}
