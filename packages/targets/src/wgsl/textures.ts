/** How WGSL declares and reads textures. */

import { isGather, type Sample, type StorageTexture, type Texture, type TextureOperands } from '@mordant/ir';
import { call, postfix, present, type Expression } from '../text/expression.js';

const FUNCTIONS: Record<Sample['mode'], string> = {
  implicit: 'textureSample',
  bias: 'textureSampleBias',
  level: 'textureSampleLevel',
  gradient: 'textureSampleGrad',
  compare: 'textureSampleCompareLevel',
  gather: 'textureGather',
  gatherCompare: 'textureGatherCompare',
  fetch: 'textureLoad',
};

const spelt = (word: string): string => word.replace('-', '_');

export const storageTextureType = ({ dimension, format, access }: StorageTexture): string =>
  `texture_storage_${spelt(dimension)}<${format}, ${spelt(access)}>`;

/** Compatibility mode reads depth raw only through a texture of floats, so `isDepthType` may differ from `depth`. */
export const textureType = ({ dimension, scalar }: Texture, isDepthType: boolean): string =>
  isDepthType ? `texture_depth_${spelt(dimension)}` : `texture_${spelt(dimension)}<${scalar ?? 'f32'}>`;

/** `handles` are the texture and any sampler. */
export function spellSample(
  { texture, mode }: Sample,
  isDepthType: boolean,
  handles: readonly Expression[],
  { coordinates, layer, reference, bias, level, dx, dy, component }: TextureOperands<Expression>,
  offset: Expression | undefined,
): Expression {
  // A depth type has one channel, and its levels are integers.
  const [channel, mip] = isDepthType ? [undefined, mode === 'level' ? call('i32', level!) : level] : [component, level];
  const operands = present(channel, ...handles, coordinates, layer, reference, bias, mip, dx, dy, offset);
  const result = call(FUNCTIONS[mode], ...operands);
  return texture.depth && !isDepthType && !isGather(mode) ? postfix(result, '.x') : result;
}
