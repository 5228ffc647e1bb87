/** Values of any type in an array of `u32` or `i32`, at their std430 offsets. */

import type { Builder } from './builder.js';
import { filled, isFilledWith } from './constants.js';
import { ENDLESS } from './flow/endless.js';
import type { AtomicOperation, Value } from './instructions.js';
import { roundUp } from './layout.js';
import { packedLayout, type StorageBuffer, type WorkgroupMemory } from './memory.js';
import type { LocalVariable } from './resources.js';
import {
  arrayType,
  F32,
  I32,
  isScalar,
  partCount,
  partType,
  scalarOf,
  times,
  U32,
  type ArrayType,
  type Type,
} from './types.js';

export type WordMemory = StorageBuffer | WorkgroupMemory;

/** The array of words that holds a value of a type. */
export const wordsOf = (type: Type, word: Type = U32): ArrayType => arrayType(word, packedLayout(type).size / 4);

/** The words from one element, column or component to the next. */
export function wordStrideOf(type: Type): number {
  const { size, alignment } = packedLayout(partType(type, 0));
  return roundUp(size, alignment) / 4;
}

/** An index of either signedness, kept below a `u32` count of at least one. */
export function clampIndex(builder: Builder, index: Value, count: Value): Value {
  const zero = filled(index.type, 0);
  if (isFilledWith(index, 0)) return index;
  const last = builder.convert(builder.apply('sub', count, filled(U32, 1)), scalarOf(index.type));
  if (last.op === 'constant') return builder.apply('clamp', index, zero, last);
  return builder.apply('min', index.type === U32 ? index : builder.apply('max', index, zero), last);
}

/** The offset of each part of a type, in words. */
export function partOffsets(type: Type): number[] {
  if (type.kind === 'struct') return packedLayout(type).offsets.map((bytes) => bytes / 4);
  return times(partCount(type), (index) => index * wordStrideOf(type));
}

const wordAt = (builder: Builder, first: Value, offset: number): Value =>
  offset === 0 ? first : builder.apply('add', first, filled(U32, offset));

export const fromWord = (builder: Builder, word: Value, type: Type): Value =>
  type === F32 ? builder.apply('uintBitsToFloat', builder.convert(word, 'u32')) : builder.convert(word, scalarOf(type));

export const toWord = (builder: Builder, value: Value, word: Type = U32): Value =>
  builder.convert(value.type === F32 ? builder.apply('floatBitsToUint', value) : value, scalarOf(word));

export function readWords(builder: Builder, memory: WordMemory, type: Type, first: Value, offset = 0): Value {
  if (isScalar(type)) return fromWord(builder, builder.read(memory, [wordAt(builder, first, offset)]), type);
  const parts = partOffsets(type).map((start, index) =>
    readWords(builder, memory, partType(type, index), first, offset + start),
  );
  return builder.construct(type, parts);
}

export function writeWords(builder: Builder, memory: WordMemory, value: Value, first: Value, offset = 0): void {
  if (isScalar(value.type))
    return builder.write(memory, toWord(builder, value, partType(memory.type, 0)), [wordAt(builder, first, offset)]);
  partOffsets(value.type).forEach((start, index) =>
    writeWords(builder, memory, builder.extract(value, index), first, offset + start),
  );
}

/** An atomic operation on the word at `address`, which it takes to be of `type`. A `store` gives nothing of use. */
export function atomicOnWord(
  builder: Builder,
  operation: AtomicOperation,
  memory: WordMemory,
  address: Value,
  type: Type,
  values: readonly Value[],
): Value {
  const word = partType(memory.type, 0);
  if (type !== word && (operation === 'min' || operation === 'max'))
    return exchangeUntilSettled(builder, operation, memory, address, values[0]!);
  const old = builder.atomic(
    operation,
    memory,
    [address],
    values.map((value) => toWord(builder, value, word)),
  );
  return operation === 'store' ? old : fromWord(builder, old, type);
}

/** WGSL and GLSL compare a word only as the type that it is declared with. */
function exchangeUntilSettled(
  builder: Builder,
  choice: 'min' | 'max',
  memory: WordMemory,
  address: Value,
  value: Value,
): Value {
  const word = partType(memory.type, 0);
  const seen: LocalVariable = { space: 'local', name: 'seen', type: word };
  builder.store(seen, builder.atomic('load', memory, [address], []));
  const attempt = builder.nested(() => {
    const expected = builder.load(seen);
    const chosen = toWord(builder, builder.apply(choice, fromWord(builder, expected, value.type), value), word);
    const found = builder.atomic('compareExchange', memory, [address], [expected, chosen]);
    builder.store(seen, found);
    builder.when(builder.apply('eq', found, expected), () => builder.jump('break'));
  });
  builder.loop(ENDLESS, { op: 'parameter', type: I32, name: 'attempt' }, attempt);
  return fromWord(builder, builder.load(seen), value.type);
}
