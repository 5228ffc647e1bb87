/** How MSL declares and reads textures. */

import {
  isCube,
  isGather,
  isLayered,
  scalarOf,
  texelType,
  textureOperands,
  type Constant,
  type StorageTexture,
  type Texture,
  type TextureOperands,
  type TextureRead,
} from '@mordant/ir';
import { call, present, primary, type Expression } from '../text/expression.js';
import { SCALAR_NAMES } from './types.js';

const spelt = (word: string): string => word.replace('-', '_');

export const textureType = ({ depth, dimension, scalar }: Texture): string =>
  `${depth ? 'depth' : 'texture'}${spelt(dimension)}<${SCALAR_NAMES[scalar ?? 'f32']}>`;

export const storageTextureType = (texture: StorageTexture): string =>
  `texture${spelt(texture.dimension)}<${SCALAR_NAMES[scalarOf(texelType(texture))]}, access::${spelt(texture.access)}>`;

/** Metal takes a texel and its layer as unsigned numbers. */
export const texelAt = (
  { dimension }: Texture | StorageTexture,
  coordinates: Expression,
  layer?: Expression,
): Expression[] => present(call(dimension === '3d' ? 'uint3' : 'uint2', coordinates), layer && call('uint', layer));

export function spellSize({ dimension }: Texture | StorageTexture, image: string, ...mip: Expression[]): Expression {
  const sides = [
    ...['width', 'height', ...(dimension === '3d' ? ['depth'] : [])].map((side) =>
      call(`${image}.get_${side}`, ...mip),
    ),
    ...(isLayered(dimension) ? [call(`${image}.get_array_size`)] : []),
  ];
  return call(`int${sides.length}`, ...sides.map((side) => call('int', side)));
}

export function spellRead(
  read: TextureRead,
  image: string,
  state: Expression | undefined,
  { coordinates, layer, reference, bias, level, dx, dy }: TextureOperands<Expression>,
  offset: Expression | undefined,
): Expression {
  const { texture, mode } = read;
  const method = (name: string, ...given: (Expression | undefined)[]): Expression =>
    call(`${image}.${name}`, ...present(...given));
  if (mode === 'levels') return call('int', method('get_num_mip_levels'));
  if (!coordinates) return spellSize(texture, image, call('uint', level!));
  // The other targets clamp a negative layer to the first; as an unsigned number it would be past the last.
  const clamped = layer && call('max', layer, primary('0'));
  if (!state) return method('read', ...texelAt(texture, coordinates, clamped), call('uint', level!));
  const where = [state, coordinates, clamped && call('uint', clamped)];
  if (mode === 'gatherCompare') return method('gather_compare', ...where, reference, offset);
  if (isGather(mode)) return method('gather', ...where, ...gatherOptions(read, offset));
  if (reference) return method('sample_compare', ...where, reference, primary('level(0.0f)'), offset);
  const mipChoice =
    (bias && call('bias', bias)) ??
    (level && call('level', level)) ??
    (dx && dy && call(texture.dimension === '3d' ? 'gradient3d' : 'gradient2d', dx, dy));
  return method('sample', ...where, mipChoice, offset);
}

/** The component comes after the offset, which a cube does not take. Depth has no component. */
function gatherOptions(read: TextureRead, offset: Expression | undefined): Expression[] {
  const [channel = 0] = (textureOperands(read).component as Constant).components;
  if (channel === 0) return present(offset);
  const shift = isCube(read.texture.dimension) ? undefined : (offset ?? primary('int2(0)'));
  return present(shift, primary(`component::${'xyzw'[channel]}`));
}
