/** A part of a storage buffer or of workgroup memory, to read, write or update alone. */

import {
  ATOMIC_VALUES,
  indexConstant,
  partType,
  suggest,
  UNSIZED,
  type AtomicOperation,
  type Type,
  type Value,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { toIndex, toInteger, toType } from '../recording/operands.js';
import { requireRecorder, type Recorder, type Scope } from '../recording/recorder.js';
import { checkScope, computed, use, type Term } from '../recording/term.js';
import { wrap } from '../values/objects.js';
import { partsOfSchema } from '../values/schema.js';
import type { ArrayShape, Index, Input, StructShape, ValueOf } from '../values/types.js';
import { isAtomic, type Atomic, type AtomicShape } from './atomic.js';
import { inKernel } from './in-kernel.js';
import type { Layout } from './layouts.js';

type ElementOf<D> = D extends ArrayShape<infer Element> ? Element : never;
type FieldsOf<D> = D extends StructShape<infer Fields> ? Fields : never;

/** A part of a read-only buffer, which holds a value of the shape `D`. */
export interface ReadonlyPlace<D> {
  readonly value: ValueOf<D>;
  get(): ValueOf<D>;
  /** One element of an array. */
  at(index: Index): ReadonlyPlace<ElementOf<D>>;
  field<Name extends keyof FieldsOf<D>>(name: Name): ReadonlyPlace<FieldsOf<D>[Name]>;
}

/** A part of memory that a kernel may write. Nothing outside it is touched. */
export interface WritablePlace<D> {
  /** Assign to it, with `=`, `+=` or the like. That is a read and then a write, even of an atomic. */
  get value(): ValueOf<D>;
  set value(value: Input<D>);
  get(): ValueOf<D>;
  set(value: Input<D>): void;
  /** One element of an array. */
  at(index: Index): Place<ElementOf<D>>;
  field<Name extends keyof FieldsOf<D>>(name: Name): Place<FieldsOf<D>[Name]>;
}

/** A part of a storage buffer or of workgroup memory. An atomic one has the methods of `Atomic` too. */
export type Place<D> = WritablePlace<D> & (D extends AtomicShape<infer S> ? Atomic<S> : unknown);

/** The memory that a place is part of. */
export interface Root {
  readonly name: string;
  readonly layout: Layout;
  readonly isWritable: boolean;
  /** The kernel that workgroup memory belongs to. */
  readonly scope?: Scope;
}

export class PlaceObject {
  /** `parts` are the schemas of the fields or of the element. */
  constructor(
    private readonly root: Root,
    private readonly type: Type,
    private readonly declared: { readonly isAtomic: boolean; readonly parts: readonly unknown[] },
    private readonly path: readonly Term[] = [],
  ) {}

  static of(root: Root, type: Type, schema: unknown, path?: readonly Term[]): PlaceObject {
    return new PlaceObject(root, type, { isAtomic: isAtomic(schema), parts: partsOfSchema(schema) }, path);
  }

  get value(): unknown {
    return this.get();
  }

  set value(value: unknown) {
    this.set(value);
    requireRecorder('`value`').lastAssigned = value;
  }

  get(): unknown {
    const recorder = requireRecorder(`Reading \`${this.root.name}\``);
    const path = this.indices();
    return wrap(recorder.withOrigin(recorder.newOrigin(), () => this.root.layout.get(recorder, path)));
  }

  set(value: unknown): void {
    const stored = toType(value, this.type, `The value for \`${this.root.name}\``);
    this.change((recorder, path) => this.root.layout.set(recorder, path, stored));
  }

  at(index: unknown): PlaceObject {
    const { type } = this;
    if (type.kind !== 'array') {
      const fix = type.kind === 'struct' ? 'Use `.field(name)`.' : 'Use `.get()` or `.set()` on the whole of it.';
      fail('type-mismatch', `This part of \`${this.root.name}\` is ${type.name}, and not an array.`, fix);
    }
    return this.part(type.length === UNSIZED ? toOpenIndex(index) : toIndex(index, type), 0);
  }

  field(name: string): PlaceObject {
    const names = this.type.kind === 'struct' ? this.type.members.map((member) => member.name) : [];
    if (names.includes(name)) return this.part(indexConstant(names.indexOf(name)), names.indexOf(name));
    const fix = names.length > 0 ? suggest(name, names) : 'Only a struct has fields.';
    return fail('type-mismatch', `${this.type.name} has no field \`${name}\`.`, fix);
  }

  [Symbol.toPrimitive](): never {
    return fail(
      'javascript-operator',
      `This is a place in \`${this.root.name}\`, not a value.`,
      'Read it with `.get()`.',
    );
  }

  /** Each operation is also a method of its own name. */
  atomic(operation: AtomicOperation, given: readonly unknown[]): unknown {
    const { root, type } = this;
    if (!this.declared.isAtomic) {
      const fix = 'Declare it as `atomic(u32)` or `atomic(i32)`. To compute with its value, use `.get()`.';
      fail(
        'type-mismatch',
        `\`${operation}\` needs an atomic, but this part of \`${root.name}\` is ${type.name}.`,
        fix,
      );
    }
    const count = ATOMIC_VALUES[operation];
    if (given.length !== count) {
      const wanted = ['no value', 'one value', 'the expected value and a new one'][count];
      fail('type-mismatch', `\`${operation}\` takes ${wanted}, but got ${given.length}.`, 'Check its arguments.');
    }
    // Nothing can change it during a draw.
    if (operation === 'load' && (!root.isWritable || requireRecorder('`load`').stage !== 'compute')) return this.get();
    const values = given.map((value) => toType(value, type, `The value for \`${operation}\``));
    return this.change((recorder, path) => {
      const old = root.layout.atomic(recorder, operation, path, values);
      // `() => counter.add(1)` returns the old value by accident, which is no fault.
      return operation === 'store' ? undefined : (recorder.lastAssigned = wrap(old));
    });
  }

  private change<T>(emit: (recorder: Recorder, path: readonly Value[]) => T): T {
    const { name, isWritable } = this.root;
    if (!isWritable)
      fail('read-only', `The storage buffer \`${name}\` cannot be written.`, "Declare it with `access: 'read-write'`.");
    const path = this.indices();
    return inKernel(`Writing to \`${name}\``, (recorder) => emit(recorder, path));
  }

  private indices(): Value[] {
    checkScope(this.root.scope, this.root.name, { crossesFunctions: true });
    return this.path.map(use);
  }

  private part(index: Value, position: number): PlaceObject {
    const path = [...this.path, computed(index)];
    return PlaceObject.of(this.root, partType(this.type, position), this.declared.parts[position], path);
  }
}

for (const operation of Object.keys(ATOMIC_VALUES) as AtomicOperation[]) {
  Object.defineProperty(PlaceObject.prototype, operation, {
    value(this: PlaceObject, ...given: unknown[]) {
      return this.atomic(operation, given);
    },
  });
}

function toOpenIndex(operand: unknown): Value {
  const index = toInteger(operand, 'An index');
  if (index.op !== 'constant' || index.components[0]! >= 0) return index;
  return fail('index-out-of-range', `Index ${index.components[0]} is outside the buffer.`, 'Count from 0.');
}
