import { typeAtPath, type Builder, type Read, type Type, type Value, type Variable } from '@mordant/ir';

/** The IR has no pointers. One of these stands for where a load or a store goes. */
export interface Pointer {
  /** The type of the value that a load returns. */
  readonly type: Type;
  /** The variable that it leads into, where that can be written. */
  readonly variable?: Variable | undefined;
  /** For a whole storage buffer: the length of the array at its end. */
  length?(builder: Builder): Value;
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

/** A pointer into a kernel's memory. */
export const memoryPointer = (memory: Read['memory'], path: readonly Value[] = []): Pointer => ({
  type: typeAtPath(memory.type, path),
  part: (_, index) => memoryPointer(memory, [...path, index]),
  load: (builder) => builder.read(memory, path),
  store: (builder, value) => builder.write(memory, value, path),
});
