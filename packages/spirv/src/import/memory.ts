/** A foreign kernel's memory. A buffer of any layout is read and written as words, at the offsets that it states. */

import {
  arrayType,
  atomicOnWord,
  filled,
  fromWord,
  I32,
  isScalar,
  partCount,
  partType,
  toWord,
  U32,
  UNSIZED,
  type AtomicOperation,
  type Builder,
  type StorageBuffer,
  type Type,
  type Value,
  type WorkgroupMemory,
} from '@mordant/ir';
import { extentOf, type Layout } from '../read/layouts.js';
import type { Pointer } from '../read/pointers.js';
import { refuse, unsupported } from '../read/stream.js';
import { checkIndex, loadByParts } from './pointers.js';

const isUnsized = (type: Type): boolean => type.kind === 'array' && type.length === UNSIZED;

export function openWorkgroupMemory(memory: WorkgroupMemory, type = memory.type, path: readonly Value[] = []): Pointer {
  return {
    type,
    part: (_, index) => openWorkgroupMemory(memory, partType(type, checkIndex(type, index)), [...path, index]),
    load: (builder) => builder.read(memory, path),
    store: (builder, value) =>
      value.type === type ? builder.write(memory, value, path) : refuse('a store has the wrong type'),
    atomic: (builder, operation, as, values) =>
      as === type
        ? builder.atomic(operation, memory, path, values)
        : unsupported('an atomic comparison of workgroup memory as integers of the other sign'),
  };
}

export function openBuffer(layout: Layout, declared: Omit<StorageBuffer, 'space' | 'type'>): Pointer {
  const tail = layout.parts.at(-1)!;
  const length = isUnsized(tail.type) ? UNSIZED : extentOf(layout) / 4;
  const memory: StorageBuffer = { space: 'buffer', type: arrayType(U32, length), ...declared };
  return Object.assign(new Words(memory, layout, 0, undefined), {
    length(builder: Builder): Value {
      if (length !== UNSIZED || tail.stride === 0) refuse('it asks for the length of a buffer whose length is fixed');
      const words = builder.apply('sub', builder.extent(memory), filled(U32, tail.offset / 4));
      return builder.apply('div', words, filled(U32, tail.stride / 4));
    },
  });
}

class Words implements Pointer {
  /** It starts `fixed` words into the buffer, and `computed` more. */
  constructor(
    private readonly memory: StorageBuffer,
    private readonly layout: Layout,
    private readonly fixed: number,
    private readonly computed: Value | undefined,
  ) {}

  get type(): Type {
    return this.layout.type;
  }

  part(builder: Builder, index: Value): Pointer {
    const { memory, fixed, computed } = this;
    const { type, parts, stride } = this.layout;
    if (index.type !== I32 && index.type !== U32) refuse('an index is not an integer');
    if (!isUnsized(type)) {
      const position = checkIndex(type, index);
      if (type.kind === 'struct')
        return new Words(memory, parts[position]!, fixed + parts[position]!.offset / 4, computed);
      if (index.op === 'constant') return new Words(memory, parts[0]!, fixed + (position * stride) / 4, computed);
    }
    const within = isUnsized(type)
      ? index
      : builder.apply('clamp', index, filled(index.type, 0), filled(index.type, partCount(type) - 1));
    const step = builder.apply('mul', toWord(builder, within), filled(U32, stride / 4));
    return new Words(memory, parts[0]!, fixed, computed ? builder.apply('add', computed, step) : step);
  }

  load(builder: Builder): Value {
    if (!isScalar(this.type)) return loadByParts(builder, this);
    return fromWord(builder, builder.read(this.memory, [this.address(builder)]), this.type);
  }

  store(builder: Builder, value: Value): void {
    if (value.type !== this.type || !this.memory.isWritable) refuse('a store has the wrong type or place');
    if (isScalar(this.type)) return builder.write(this.memory, toWord(builder, value), [this.address(builder)]);
    builder.parts(value).forEach((part, index) => this.part(builder, filled(U32, index)).store(builder, part));
  }

  atomic(builder: Builder, operation: AtomicOperation, type: Type, values: readonly Value[]): Value {
    if (!this.memory.isWritable)
      return operation === 'load' ? this.load(builder) : refuse('it writes to read-only memory');
    return atomicOnWord(builder, operation, this.memory, this.address(builder), type, values);
  }

  private address(builder: Builder): Value {
    const fixed = filled(U32, this.fixed);
    return this.computed ? builder.apply('add', this.computed, fixed) : fixed;
  }
}
