/** How the author's indices reach memory: as a path of the IR, or as the address of a word. */

import {
  atomicOnWord,
  clampIndex,
  filled,
  indexConstant,
  isScalar,
  partCount,
  partOffsets,
  readWords,
  typeAtPath,
  U32,
  UNSIZED,
  wordStrideOf,
  writeWords,
  type AtomicOperation,
  type Builder,
  type StorageBuffer,
  type Type,
  type Value,
  type WordMemory,
} from '@mordant/ir';

/** A read out of range is clamped. A write or an update there is dropped, and the update gives 0. */
export interface Layout {
  get(builder: Builder, path: readonly Value[]): Value;
  set(builder: Builder, path: readonly Value[], value: Value): void;
  atomic(builder: Builder, operation: AtomicOperation, path: readonly Value[], values: readonly Value[]): Value;
}

/** The compiler checks the indices. */
export const byPath = (memory: WordMemory): Layout => ({
  get: (builder, path) => builder.read(memory, path),
  set: (builder, path, value) => builder.write(memory, value, path),
  atomic: (builder, operation, path, values) => builder.atomic(operation, memory, path, values),
});

/** For an atomic integer, or an array of them, which the IR reaches only one at a time. */
export const byInteger = (memory: WordMemory): Layout => ({
  ...byPath(memory),
  get: (builder, path) =>
    isScalar(typeAtPath(memory.type, path))
      ? builder.read(memory, path)
      : builder.compose(memory.type, (index) => builder.read(memory, [indexConstant(index)])),
  set(builder, path, value) {
    if (isScalar(value.type)) return builder.write(memory, value, path);
    builder.parts(value).forEach((part, index) => builder.write(memory, part, [indexConstant(index)]));
  },
});

/** Each index is checked before it is multiplied, so that no element is torn and none is reached by wrapping round. */
export class ByWord implements Layout {
  /** `declared` is the type that the words hold. */
  constructor(
    private readonly memory: WordMemory,
    private readonly declared: Type,
  ) {}

  get(builder: Builder, path: readonly Value[]): Value {
    return readWords(builder, this.memory, typeAtPath(this.declared, path), this.address(builder, path));
  }

  set(builder: Builder, path: readonly Value[], value: Value): void {
    this.ifInside(builder, path, () => writeWords(builder, this.memory, value, this.address(builder, path)));
  }

  atomic(builder: Builder, operation: AtomicOperation, path: readonly Value[], values: readonly Value[]): Value {
    const type = typeAtPath(this.declared, path);
    const run = (): Value => atomicOnWord(builder, operation, this.memory, this.address(builder, path), type, values);
    if (operation === 'load') return run();
    const old = { space: 'local', name: 'old', type } as const;
    builder.store(old, filled(type, 0));
    this.ifInside(builder, path, () => (operation === 'store' ? run() : builder.store(old, run())));
    return builder.load(old);
  }

  private count(builder: Builder, array: Type): Value {
    if (partCount(array) !== UNSIZED) return filled(U32, partCount(array));
    return builder.apply('div', builder.extent(this.memory as StorageBuffer), filled(U32, wordStrideOf(array)));
  }

  /** Each index, with the type that it picks a part of. */
  private steps(path: readonly Value[]): { index: Value; whole: Type }[] {
    return path.map((index, depth) => ({ index, whole: typeAtPath(this.declared, path.slice(0, depth)) }));
  }

  private address(builder: Builder, path: readonly Value[]): Value {
    const offsets = this.steps(path).map(({ index, whole }) => {
      if (index.op === 'constant' && whole.kind === 'struct')
        return filled(U32, partOffsets(whole)[index.components[0]!]!);
      const clamped = clampIndex(builder, index, this.count(builder, whole));
      return builder.apply('mul', builder.convert(clamped, 'u32'), filled(U32, wordStrideOf(whole)));
    });
    return offsets.length === 0 ? filled(U32, 0) : offsets.reduce((sum, offset) => builder.apply('add', sum, offset));
  }

  private ifInside(builder: Builder, path: readonly Value[], emit: () => void): void {
    const tests = this.steps(path)
      .filter(({ index, whole }) => index.op !== 'constant' || partCount(whole) === UNSIZED)
      .map(({ index, whole }) => builder.apply('lt', builder.convert(index, 'u32'), this.count(builder, whole)));
    if (tests.length === 0) return emit();
    builder.when(
      tests.reduce((a, b) => builder.apply('and', a, b)),
      emit,
    );
  }
}
