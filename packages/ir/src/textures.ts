import { isQuery, type TextureMode, type TextureRead, type Value } from './instructions.js';
import type { Texture } from './resources.js';
import { isCube, isLayered } from './texture-formats.js';
import { F32, I32, vectorType, type Type } from './types.js';

export type TextureRole = 'coordinates' | 'layer' | 'bias' | 'level' | 'dx' | 'dy' | 'reference' | 'component';

export interface TextureSignature {
  readonly operands: readonly (readonly [TextureRole, Type])[];
  readonly result: Type;
}

export const coordinateCount = ({ dimension }: Pick<Texture, 'dimension'>): number =>
  isCube(dimension) || dimension === '3d' ? 3 : 2;

export const comparesDepth = (mode: TextureMode): boolean => mode === 'compare' || mode === 'gatherCompare';

export const isGather = (mode: TextureMode): boolean => mode === 'gather' || mode === 'gatherCompare';

export const needsSampler = (mode: TextureMode): boolean => mode !== 'fetch' && !isQuery(mode);

/** The ways of reading each kind of texture that every shading language has. */
export function allowsMode({ dimension, depth, scalar }: Texture, mode: TextureMode): boolean {
  if (isQuery(mode)) return true;
  if (mode === 'fetch') return !isCube(dimension);
  if (mode === 'gather') return dimension !== '3d';
  if (comparesDepth(mode)) return depth;
  return !scalar && (!depth || mode === 'implicit' || mode === 'level');
}

/** The operands that a way of reading a texture takes, in order, and what it gives. */
export function textureSignature(texture: Texture, mode: TextureMode): TextureSignature {
  if (mode === 'levels') return { operands: [], result: I32 };
  if (mode === 'size') {
    const axes = texture.dimension === '2d' || texture.dimension === 'cube' ? 2 : 3;
    return { operands: [['level', I32]], result: vectorType('i32', axes) };
  }
  const coordinates = vectorType(mode === 'fetch' ? 'i32' : 'f32', coordinateCount(texture));
  const operands: [TextureRole, Type][] = [['coordinates', coordinates]];
  if (isLayered(texture.dimension)) operands.push(['layer', I32]);
  if (mode === 'bias' || mode === 'level') operands.push([mode, F32]);
  if (mode === 'gradient') operands.push(['dx', coordinates], ['dy', coordinates]);
  if (comparesDepth(mode)) operands.push(['reference', F32]);
  if (mode === 'gather') operands.push(['component', I32]);
  if (mode === 'fetch') operands.push(['level', I32]);
  return { operands, result: texture.depth && !isGather(mode) ? F32 : vectorType(texture.scalar ?? 'f32', 4) };
}

/** The texture's channels that a read needs, given the components of its result that are used. Both are bit masks. */
export function channelsOf(read: TextureRead, components: number): number {
  if (!isGather(read.mode) || components === 0) return components;
  const { component } = textureOperands(read);
  return 1 << (component?.op === 'constant' ? component.components[0]! : 0);
}

export type TextureOperands<T = Value> = Partial<Record<TextureRole, T>>;

export function textureOperands(read: TextureRead): TextureOperands {
  const operands: TextureOperands = {};
  textureSignature(read.texture, read.mode).operands.forEach(
    ([role], index) => (operands[role] = read.operands[index]!),
  );
  return operands;
}
