/** The variables and resources that the caller of an imported function puts in place of a module's own. */

import {
  partType,
  type AtomicOperation,
  type Builder,
  type LocalVariable,
  type StorageTexture,
  type StructType,
  type Type,
  type Value,
} from '@mordant/ir';
import type { Handle } from '../read/declarations.js';
import type { Pointer } from '../read/pointers.js';
import { unsupported } from '../read/stream.js';
import type { HandleType } from '../read/types.js';
import { checkIndex, computedPointer } from './pointers.js';

/** An array in a buffer that someone else lays out. A path starts with the index of an element. */
export interface BorrowedBuffer {
  readonly layout: {
    get(builder: Builder, path: readonly Value[]): Value;
    set(builder: Builder, path: readonly Value[], value: Value): void;
    atomic(builder: Builder, operation: AtomicOperation, path: readonly Value[], values: readonly Value[]): Value;
  };
  count(builder: Builder): Value;
}

/** Each is asked for by name. For an element of an array, `name` ends in its indices and `whole` does not. */
export interface Outside {
  local(name: string, type: Type): LocalVariable | undefined;
  texture(name: string, type: NonNullable<HandleType['image']>, whole: string): Handle;
  image(name: string, type: NonNullable<HandleType['storage']>, whole: string): StorageTexture;
  buffer(name: string, element: Type): BorrowedBuffer;
}

/** A texture of the DSL brings its own sampler. */
export function borrowHandle(outside: Outside, name: string, type: HandleType, whole: string): Handle {
  const { image, storage, hasSampler, isLine } = type;
  if (storage) return { storage: outside.image(name, storage, whole), isLine };
  if (!image || !hasSampler)
    unsupported('a subpass input, or a texture apart from its sampler, in an imported function');
  return { ...outside.texture(name, image, whole), isLine };
}

/** A buffer of the DSL is an array, so it goes by the name of the block's one member. */
export function borrowBuffer(outside: Outside, block: StructType): Pointer {
  const [{ name, type }, other] = block.members as [StructType['members'][0], unknown?];
  if (other || type.kind !== 'array') unsupported('a storage block that is not one array, in an imported function');
  const buffer = outside.buffer(name, type.element);
  const element = (index: Value): Pointer => placeIn(buffer, type.element, [index]);
  const items = {
    ...computedPointer(type, (_, index) => element(index)),
    part: (_: Builder, index: Value) => element(index),
  };
  return { ...computedPointer(block, () => items), length: (builder) => buffer.count(builder) };
}

const placeIn = (buffer: BorrowedBuffer, type: Type, path: readonly Value[]): Pointer => ({
  type,
  part: (_, index) => placeIn(buffer, partType(type, checkIndex(type, index)), [...path, index]),
  load: (builder) => buffer.layout.get(builder, path),
  store: (builder, value) => buffer.layout.set(builder, path, value),
  atomic: (builder, operation, _, values) => buffer.layout.atomic(builder, operation, path, values),
});
