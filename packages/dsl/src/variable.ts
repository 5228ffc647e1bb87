import {
  indexConstant,
  suggest,
  typeAtPath,
  type LocalVariable,
  type Type,
  type Value,
  type WorkgroupMemory,
} from '@mordant/ir';
import { fail } from './errors.js';
import { exempt } from './javascript/state.js';
import { toIndex, toType, toValue } from './recording/operands.js';
import { requireRecorder, type Recorder, type Scope } from './recording/recorder.js';
import { checkScope, computed, use, type Term } from './recording/term.js';
import { wrap } from './values/objects.js';
import { failLength } from './values/read-only.js';
import type {
  ArrayShape,
  Index,
  Input,
  MatrixShape,
  Operand,
  ShapeOf,
  StructShape,
  Typed,
  ValueOf,
  VectorShape,
} from './values/types.js';

type PartShape<D> =
  D extends VectorShape<infer S, 2 | 3 | 4>
    ? VectorShape<S, 1>
    : D extends MatrixShape<2 | 3 | 4, infer Rows>
      ? VectorShape<'f32', Rows>
      : D extends ArrayShape<infer Element>
        ? Element
        : never;

type FieldShapes<D> = D extends StructShape<infer Fields> ? Fields : never;

/** A variable that holds a `V`, such as `Variable<Vec3>`. */
export type Variable<V> = VariableOf<ShapeOf<V>>;

/** A variable that holds a value of the shape `D`. */
export interface VariableOf<D> {
  /** The value at this moment. Assign to it, with `=`, `+=` or the like, to change the variable. */
  get value(): ValueOf<D>;
  set value(value: Input<D>);
  /** The same as reading `value`. Later changes to the variable do not change what it gave. */
  get(): ValueOf<D>;
  set(value: Input<D>): void;
  /** One component, column or element, to read or write alone. */
  at(index: Index): VariableOf<PartShape<D>>;
  field<Name extends keyof FieldShapes<D>>(name: Name): VariableOf<FieldShapes<D>[Name]>;
}

const UNNAMED = 'state';

export class VariableObject {
  constructor(
    private readonly local: LocalVariable | WorkgroupMemory,
    private readonly scope: Scope,
    private readonly type: Type = local.type,
    private readonly path: readonly Term[] = [],
  ) {}

  get value(): unknown {
    return this.get();
  }

  set value(value: unknown) {
    this.set(value);
    this.scope.recorder.lastAssigned = value;
  }

  get(): unknown {
    const [recorder, local, path] = [this.recorder(), this.local, this.path.map(use)];
    if (local.space === 'local') return wrap(recorder.load(local, path));
    return wrap(recorder.withOrigin(recorder.newOrigin(), () => recorder.read(local, path)));
  }

  set(value: unknown): void {
    const subject = this.local.name === UNNAMED ? 'The new value' : `\`${this.local.name}\``;
    const [recorder, stored, path] = [this.recorder(), toType(value, this.type, subject), this.path.map(use)];
    if (this.local.space === 'local') recorder.store(this.local, stored, path);
    else recorder.write(this.local, stored, path);
  }

  at(index: unknown): VariableObject {
    if (this.type.kind === 'struct')
      fail('type-mismatch', `${this.type.name} is a struct and has no index.`, 'Use `.field(name)`.');
    return this.part(toIndex(index, this.type));
  }

  field(name: string): VariableObject {
    const names = this.type.kind === 'struct' ? this.type.members.map((member) => member.name) : [];
    if (!names.includes(name))
      fail(
        'type-mismatch',
        `${this.type.name} has no field \`${name}\`.`,
        names.length > 0 ? suggest(name, names) : 'Only a struct has fields.',
      );
    return this.part(indexConstant(names.indexOf(name)));
  }

  /** The name is only a hint to printers. */
  suggestName(name: string): void {
    if (this.local.name === UNNAMED && this.path.length === 0) (this.local as { name: string }).name = name;
  }

  /** Without it, `i < state.length` would be false in silence. */
  get length(): number {
    return this.type.kind === 'array' ? this.type.length : failLength(this.type.name);
  }

  [Symbol.toPrimitive](): never {
    return fail(
      'javascript-operator',
      'This is a shader variable, and not the value that it holds.',
      'Read and assign its `.value`, as in `sum.value += 1`.',
    );
  }

  private part(index: Value): VariableObject {
    return new VariableObject(this.local, this.scope, typeAtPath(this.type, [index]), [...this.path, computed(index)]);
  }

  private recorder(): Recorder {
    checkScope(this.scope, this.local.name, { crossesFunctions: this.local.space === 'workgroup' });
    return this.scope.recorder;
  }
}

export function declareLocal(initial: Value, name: string): VariableObject {
  const recorder = requireRecorder('`variable`');
  const local: LocalVariable = { space: 'local', name, type: initial.type };
  recorder.store(local, initial);
  return new VariableObject(local, recorder.scope);
}

/** State that changes in a branch or loop. `name` is for the generated code. */
export function variable<Initial extends Typed | Operand>(initial: Initial, name: string = UNNAMED): Variable<Initial> {
  return declareLocal(toValue(initial), String(name)) as unknown as Variable<Initial>;
}

const records = new WeakSet<object>();

/** Whether its properties are shader variables, each of which keeps its type. */
export const holdsVariables = (object: unknown): boolean =>
  object instanceof VariableObject || records.has(object as object);

/** An object whose fields are variables, read and written as plain properties. `observe` hears of each access. */
export function mutableRecord<T>(
  subject: string,
  initial: Readonly<Record<string, Value>>,
  observe?: (access: 'read' | 'write', field: string) => void,
): T {
  const variables = new Map(Object.entries(initial).map(([name, value]) => [name, declareLocal(value, name)]));
  const failField = (name: string | symbol): never =>
    fail('unknown-field', `${subject} has no field \`${String(name)}\`.`, suggest(String(name), [...variables.keys()]));
  const find = (name: string | symbol): VariableObject => variables.get(name as string) ?? failField(name);
  const record = new Proxy(initial, {
    get(_, name) {
      if (typeof name === 'symbol') return undefined;
      const value = find(name).get();
      observe?.('read', name);
      return value;
    },
    set(_, name, value) {
      find(name).set(value);
      observe?.('write', String(name));
      requireRecorder(subject).lastAssigned = value;
      return true;
    },
  });
  records.add(record);
  return exempt(record) as T;
}
