import {
  allowsMode,
  constant,
  filled,
  isGather,
  textureSignature,
  VEC3,
  VEC4,
  type Builder,
  type TextureRead,
  type Value,
} from '@mordant/ir';

/** Reads a depth texture as other languages do, as a red whose alpha is 1. Undefined for a mode that depths lack. */
export function readDepthAsColor(
  builder: Builder,
  read: Pick<TextureRead, 'mode' | 'texture' | 'sampler' | 'offset'>,
  operands: readonly Value[],
): Value | undefined {
  const { texture, mode } = read;
  if (!allowsMode(texture, mode)) return undefined;
  const last = operands.at(-1)!;
  const role = textureSignature(texture, mode).operands.at(-1)![0];
  const channel = role === 'component' && last.op === 'constant' ? last.components[0]! : 0;
  if (channel !== 0) return filled(VEC4, Number(channel === 3));
  const depth = builder.readTexture(
    read,
    mode === 'level' ? operands.with(operands.length - 1, builder.apply('roundEven', last)) : operands,
  );
  return isGather(mode) ? depth : builder.construct(VEC4, [depth, constant(VEC3, [0, 0, 1])]);
}
