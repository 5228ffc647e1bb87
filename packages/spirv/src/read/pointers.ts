import {
  typeAtPath,
  type Atomic,
  type AtomicOperation,
  type Builder,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';

/** The IR has no pointers. One of these stands for where a load or a store goes. */
export interface Pointer {
  /** The type of the value that a load returns. */
  readonly type: Type;
  /** The variable that it leads into, where that can be written. */
  readonly variable?: Variable | undefined;
  /** For a whole storage buffer: the length of the array at its end. */
  length?(builder: Builder): Value;
  /** For an integer in a kernel's memory. `type` says whether the operation is signed, and is that of the values. */
  atomic?(builder: Builder, operation: AtomicOperation, type: Type, values: readonly Value[]): Value;
  part(builder: Builder, index: Value): Pointer;
  load(builder: Builder): Value;
  store(builder: Builder, value: Value): void;
}

/** A variable, and a path of indices into it. */
export class Place implements Pointer {
  constructor(
    readonly variable: Variable,
    readonly path: readonly Value[] = [],
  ) {}

  get type(): Type {
    return typeAtPath(this.variable.type, this.path);
  }

  part(_: Builder, index: Value): Pointer {
    return new Place(this.variable, [...this.path, index]);
  }

  load(builder: Builder): Value {
    return builder.load(this.variable, this.path);
  }

  store(builder: Builder, value: Value): void {
    builder.store(this.variable, value, this.path);
  }
}

/** A pointer into a buffer or workgroup memory. */
export const memoryPointer = (memory: Atomic['memory'], path: readonly Value[] = []): Pointer => ({
  type: typeAtPath(memory.type, path),
  part: (_, index) => memoryPointer(memory, [...path, index]),
  load: (builder) => builder.read(memory, path),
  store: (builder, value) => builder.write(memory, value, path),
  atomic: (builder, operation, _, values) => builder.atomic(operation, memory, path, values),
});
