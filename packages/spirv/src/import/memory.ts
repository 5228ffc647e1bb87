/** A foreign kernel's memory. A buffer of any layout is read and written as words, at the offsets that it states. */

import {
  arithmeticOf,
  arrayType,
  atomicOnWord,
  filled,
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
import { fromBits, toBits, WORD_BITS } from './narrow.js';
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
  const length = isUnsized(tail.type) ? UNSIZED : Math.ceil(extentOf(layout) / 4);
  const memory: StorageBuffer = { space: 'buffer', type: arrayType(U32, length), ...declared };
  return Object.assign(new Words(memory, layout, { fixed: 0 }), {
    length(builder: Builder): Value {
      if (length !== UNSIZED || tail.stride === 0) refuse('it asks for the length of a buffer whose length is fixed');
      const apply = arithmeticOf(builder);
      const unit = tail.offset % 4 === 0 && tail.stride % 4 === 0 ? 4 : 1;
      const size = apply('mul', builder.extent(memory), 4 / unit);
      return apply('div', apply('sub', size, tail.offset / unit), tail.stride / unit);
    },
  });
}

/** A place in a buffer is the sum of these. */
interface Address {
  /** In bytes. */
  readonly fixed: number;
  readonly words?: Value;
  /** Only an array of narrow numbers has a stride that is not whole words. */
  readonly bytes?: Value;
}

class Words implements Pointer {
  constructor(
    private readonly memory: StorageBuffer,
    private readonly layout: Layout,
    private readonly address: Address,
  ) {}

  get type(): Type {
    return this.layout.type;
  }

  part(builder: Builder, index: Value): Words {
    const { memory, address } = this;
    const { type, parts, stride } = this.layout;
    if (index.type !== I32 && index.type !== U32) refuse('an index is not an integer');
    if (!isUnsized(type)) {
      const position = checkIndex(type, index);
      const part = parts[type.kind === 'struct' ? position : 0]!;
      const fixed = address.fixed + (type.kind === 'struct' ? part.offset : position * stride);
      if (index.op === 'constant') return new Words(memory, part, { ...address, fixed });
    }
    const apply = arithmeticOf(builder);
    const within = isUnsized(type) ? index : apply('clamp', index, 0, partCount(type) - 1);
    const unit = stride % 4 === 0 ? 'words' : 'bytes';
    const step = apply('mul', toWord(builder, within), unit === 'words' ? stride / 4 : stride);
    return new Words(memory, parts[0]!, {
      ...address,
      [unit]: address[unit] ? apply('add', address[unit], step) : step,
    });
  }

  load(builder: Builder): Value {
    if (!isScalar(this.type)) return loadByParts(builder, this);
    const word = builder.read(this.memory, [this.word(builder)]);
    const field = this.bits < WORD_BITS ? builder.apply('shiftRight', word, this.shift(builder)) : word;
    return fromBits(builder, field, this.type, this.bits);
  }

  store(builder: Builder, value: Value): void {
    if (value.type !== this.type || !this.memory.isWritable) refuse('a store has the wrong type or place');
    if (isScalar(this.type)) return this.storeScalars(builder, [value]);
    const parts = builder.parts(value);
    const { stride, alignment } = this.layout;
    const startsWord = !this.address.bytes && this.address.fixed % 4 === 0;
    const run = this.type.kind === 'vector' && stride === alignment && startsWord ? 4 / alignment : 1;
    for (let index = 0; index < parts.length; index += run) {
      const place = this.part(builder, filled(U32, index));
      if (run === 1) place.store(builder, parts[index]!);
      else place.storeScalars(builder, parts.slice(index, index + run));
    }
  }

  atomic(builder: Builder, operation: AtomicOperation, type: Type, values: readonly Value[]): Value {
    if (this.bits < WORD_BITS) unsupported(`an atomic operation on ${this.bits} bits`);
    if (!this.memory.isWritable)
      return operation === 'load' ? this.load(builder) : refuse('it writes to read-only memory');
    return atomicOnWord(builder, operation, this.memory, this.word(builder), type, values);
  }

  private get bits(): number {
    return 8 * this.layout.alignment;
  }

  /** They lie side by side from here. Another invocation may be writing the rest of the word, so a part is set atomically. */
  private storeScalars(builder: Builder, scalars: readonly Value[]): void {
    const apply = arithmeticOf(builder);
    const field = this.bits < WORD_BITS ? toBits(builder, scalars, this.bits) : toWord(builder, scalars[0]!);
    const [path, width] = [[this.word(builder)], scalars.length * this.bits];
    if (width === WORD_BITS) return builder.write(this.memory, field, path);
    const shift = this.shift(builder);
    builder.atomic('and', this.memory, path, [apply('bitNot', apply('shiftLeft', 2 ** width - 1, shift))]);
    builder.atomic('or', this.memory, path, [apply('shiftLeft', field, shift)]);
  }

  /** The index of the word that it starts in. */
  private word(builder: Builder): Value {
    const apply = arithmeticOf(builder);
    const { fixed, words, bytes } = this.address;
    const rest = bytes ? apply('shiftRight', apply('add', bytes, fixed), 2) : filled(U32, Math.floor(fixed / 4));
    return words ? apply('add', words, rest) : rest;
  }

  /** The bit of that word at which it starts. */
  private shift(builder: Builder): Value {
    const apply = arithmeticOf(builder);
    const { fixed, bytes } = this.address;
    return bytes ? apply('mul', apply('bitAnd', apply('add', bytes, fixed), 3), 8) : filled(U32, 8 * (fixed % 4));
  }
}
