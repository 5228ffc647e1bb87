import type { TextureMode, TextureRead, Value } from './instructions.js';
import type { Texture } from './resources.js';
import { F32, I32, vectorType, type Type } from './types.js';

export type TextureRole = 'coordinates' | 'layer' | 'bias' | 'level' | 'dx' | 'dy' | 'reference';

export interface TextureSignature {
  readonly operands: readonly (readonly [TextureRole, Type])[];
  readonly result: Type;
}

export const coordinateCount = ({ dimension }: Pick<Texture, 'dimension'>): number =>
  dimension === 'cube' || dimension === '3d' ? 3 : 2;

/** The operands that a way of reading a texture takes, in order, and what it gives. */
export function textureSignature(texture: Texture, mode: TextureMode): TextureSignature {
  if (mode === 'size') {
    const axes = texture.dimension === '2d' || texture.dimension === 'cube' ? 2 : 3;
    return { operands: [['level', I32]], result: vectorType('i32', axes) };
  }
  const coordinates = vectorType(mode === 'fetch' ? 'i32' : 'f32', coordinateCount(texture));
  const operands: [TextureRole, Type][] = [['coordinates', coordinates]];
  if (texture.dimension === '2d-array') operands.push(['layer', I32]);
  if (mode === 'bias' || mode === 'level') operands.push([mode, F32]);
  if (mode === 'gradient') operands.push(['dx', coordinates], ['dy', coordinates]);
  if (mode === 'compare') operands.push(['reference', F32]);
  if (mode === 'fetch') operands.push(['level', I32]);
  return { operands, result: mode === 'compare' ? F32 : vectorType('f32', 4) };
}

export type TextureOperands<T = Value> = Partial<Record<TextureRole, T>>;

export function textureOperands(read: TextureRead): TextureOperands {
  const operands: TextureOperands = {};
  textureSignature(read.texture, read.mode).operands.forEach(
    ([role], index) => (operands[role] = read.operands[index]!),
  );
  return operands;
}
