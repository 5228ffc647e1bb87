/** Reads of texels and mip levels that a texture does not have. */

import {
  arithmeticOf,
  componentCount,
  constant,
  filled,
  I32,
  indicesBelow,
  isFilledWith,
  partCount,
  revise,
  textureOperands,
  type Builder,
  type Read,
  type StorageTexture,
  type TextureOperands,
  type TextureRead,
  type Value,
} from '@mordant/ir';

/** `count` is at least one, so no `clamp` is needed, whose bounds a target would have to check. */
function within(builder: Builder, place: Value, count: Value): Value {
  const apply = arithmeticOf(builder);
  return apply('max', apply('min', place, apply('sub', count, 1)), 0);
}

/** Every texture has a first level. */
function levelWithin(builder: Builder, { texture }: TextureRead, level: Value): Value {
  if (level.op === 'constant' && level.components[0]! <= 0) return level.components[0] === 0 ? level : filled(I32, 0);
  return within(
    builder,
    level,
    builder.readTexture({ mode: 'levels', texture, sampler: undefined, offset: undefined }, []),
  );
}

export function sizeWithin(builder: Builder, size: TextureRead): Value {
  const level = levelWithin(builder, size, size.operands[0]!);
  return builder.emit(level === size.operands[0] ? size : revise(size, { operands: [level] }));
}

export function fetchWithin(builder: Builder, fetch: TextureRead): Value {
  const { texture, offset } = fetch;
  const { coordinates, level } = textureOperands(fetch) as Required<TextureOperands>;
  const { layer } = textureOperands(fetch);
  const place = offset ? builder.apply('add', coordinates, constant(coordinates.type, offset)) : coordinates;
  const ownLevel = levelWithin(builder, fetch, level);
  const size = builder.readTexture({ mode: 'size', texture, sampler: undefined, offset: undefined }, [ownLevel]);
  const wanted = layer ? [place, layer] : [place];
  const operands = [...texelWithin(builder, wanted, size), ownLevel];
  return readAt(builder, revise(fetch, { operands, offset: undefined }), [...wanted, level]);
}

export function loadWithin(builder: Builder, read: Read, memory: StorageTexture): Value {
  const operands = texelWithin(builder, read.operands, builder.extent(memory));
  return readAt(builder, revise(read, { operands }), read.operands);
}

function texelWithin(builder: Builder, [place, layer]: readonly Value[], size: Value): Value[] {
  const inside = within(builder, place!, builder.swizzle(size, indicesBelow(partCount(place!.type))));
  if (!layer) return [inside];
  // Every array has a first layer.
  return [inside, isFilledWith(layer, 0) ? layer : within(builder, layer, builder.swizzle(size, [2]))];
}

/** A foreign shader reads zeros outside a texture, as WebGL guarantees. */
function readAt(builder: Builder, read: TextureRead | Read, wanted: readonly Value[]): Value {
  const texel = builder.emit(read);
  if (read.origins[0]?.owner.kind !== 'foreign') return texel;
  const exists = read.operands
    .flatMap((operand, index) => {
      if (operand === wanted[index]) return [];
      const isSame = builder.apply('eq', operand, wanted[index]!);
      return componentCount(isSame.type) > 1 ? builder.apply('all', isSame) : isSame;
    })
    .reduce((a, b) => builder.apply('and', a, b));
  return builder.select(exists, texel, filled(texel.type, 0));
}
