/** Values of any type in a buffer of `u32`, at their std430 offsets. */

import type { Builder } from './builder.js';
import { filled } from './constants.js';
import type { Value } from './instructions.js';
import { roundUp } from './layout.js';
import { packedLayout, type StorageBuffer } from './memory.js';
import { F32, I32, isScalar, partCount, partType, times, U32, type Type } from './types.js';

/** The offset of each part of a type, in words. */
function partOffsets(type: Type): number[] {
  if (type.kind === 'struct') return packedLayout(type).offsets.map((bytes) => bytes / 4);
  const { size, alignment } = packedLayout(partType(type, 0));
  return times(partCount(type), (index) => (index * roundUp(size, alignment)) / 4);
}

const wordAt = (builder: Builder, first: Value, offset: number): Value =>
  offset === 0 ? first : builder.apply('add', first, filled(U32, offset));

export const fromWord = (builder: Builder, word: Value, type: Type): Value =>
  type === U32 ? word : builder.apply(type === F32 ? 'uintBitsToFloat' : 'toI32', word);

export const toWord = (builder: Builder, value: Value): Value =>
  value.type === U32 ? value : builder.apply(value.type === I32 ? 'toU32' : 'floatBitsToUint', value);

export function readWords(builder: Builder, memory: StorageBuffer, type: Type, first: Value, offset = 0): Value {
  if (isScalar(type)) return fromWord(builder, builder.read(memory, [wordAt(builder, first, offset)]), type);
  const parts = partOffsets(type).map((start, index) =>
    readWords(builder, memory, partType(type, index), first, offset + start),
  );
  return builder.construct(type, parts);
}

export function writeWords(builder: Builder, memory: StorageBuffer, value: Value, first: Value, offset = 0): void {
  if (isScalar(value.type)) return builder.write(memory, toWord(builder, value), [wordAt(builder, first, offset)]);
  partOffsets(value.type).forEach((start, index) =>
    writeWords(builder, memory, builder.extract(value, index), first, offset + start),
  );
}
