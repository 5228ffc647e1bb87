/** Accesses outside a buffer, a storage texture or workgroup memory, and integers that a texel cannot hold. */

import {
  changesMemory,
  clampIndex,
  filled,
  isFilledWith,
  isWithin,
  partCount,
  pathOf,
  revise,
  STORAGE_FORMATS,
  storedValue,
  typeAtPath,
  U32,
  UNSIZED,
  VOID,
  type Atomic,
  type Builder,
  type Range,
  type Read,
  type StorageTexture,
  type Value,
  type WordMemory,
  type Write,
} from '@mordant/ir';
import { loadWithin } from './texel-edges.js';

/** Undefined for a read within a fixed size, whose indices are clamped as a variable's are. */
export function accessWithin(
  builder: Builder,
  access: Read | Write | Atomic,
  rangeAt: (position: number) => Range,
): Value | undefined {
  const { memory } = access;
  if (memory.space === 'image')
    return access.op === 'write' ? storeWithin(builder, access, memory) : loadWithin(builder, access as Read, memory);
  if (memory.space === 'buffer' && memory.checksOwnIndices) return builder.emit(access);
  if (changesMemory(access)) return onlyIf(builder, testsOf(builder, memory, pathOf(access), rangeAt), access);
  if (memory.space !== 'buffer' || memory.type.length !== UNSIZED) return undefined;
  const operands = access.operands.with(0, clampIndex(builder, access.operands[0]!, builder.extent(memory)));
  return builder.emit(revise<Read | Write | Atomic>(access, { operands }));
}

const isBelow = (builder: Builder, index: Value, limit: Value): Value =>
  builder.apply('lt', builder.convert(index, 'u32'), limit);

function testsOf(
  builder: Builder,
  memory: WordMemory,
  path: readonly Value[],
  rangeAt: (position: number) => Range,
): Value[] {
  return path.flatMap((index, depth) => {
    const count = partCount(typeAtPath(memory.type, path.slice(0, depth)));
    // The host binds at least one element.
    if (memory.space === 'buffer' && count === UNSIZED)
      return isFilledWith(index, 0) ? [] : isBelow(builder, index, builder.extent(memory));
    return index.op === 'constant' || isWithin(rangeAt(depth), [0, count - 1])
      ? []
      : isBelow(builder, index, filled(U32, count));
  });
}

/** A dispatch rounds up to whole workgroups. Clamping would let the extra invocations overwrite the last element. */
function onlyIf(builder: Builder, tests: readonly Value[], change: Read | Write | Atomic): Value {
  if (tests.length === 0) return builder.emit(change);
  const isInside = tests.reduce((a, b) => builder.apply('and', a, b));
  if (change.type === VOID) {
    builder.branch(isInside, [change]);
    return change;
  }
  const old = { space: 'local', name: change.name ?? 'old', type: change.type } as const;
  builder.store(old, filled(old.type, 0));
  builder.when(isInside, () => builder.store(old, builder.emit(change)));
  return builder.load(old);
}

function storeWithin(builder: Builder, write: Write, memory: StorageTexture): Value {
  const path = pathOf(write);
  const size = builder.extent(memory);
  const limit = builder.apply('toU32', size);
  const place = path.length > 1 ? builder.construct(size.type, path) : path[0]!;
  const hasTexel = builder.apply('all', isBelow(builder, place, limit));
  const texel = saturated(builder, storedValue(write), memory);
  return onlyIf(
    builder,
    [hasTexel],
    texel === storedValue(write) ? write : revise(write, { operands: [...path, texel] }),
  );
}

/** Some GPUs clamp an integer that its channel cannot hold, and others drop its high bits. */
function saturated(builder: Builder, texel: Value, { format }: StorageTexture): Value {
  const { scalar, bits } = STORAGE_FORMATS[format];
  if (scalar === 'f32' || bits === 32) return texel;
  if (scalar === 'u32') return builder.apply('min', texel, filled(texel.type, 2 ** bits - 1));
  const half = 2 ** (bits - 1);
  return builder.apply('clamp', texel, filled(texel.type, -half), filled(texel.type, half - 1));
}
