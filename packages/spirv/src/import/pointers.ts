/** Pointers of other compilers, which reach things that a load or store of the IR does not. */

import {
  I32,
  indexConstant,
  partCount,
  partType,
  U32,
  type Builder,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { Place, type Pointer } from '../read/pointers.js';
import { refuse } from '../read/stream.js';

/** The position that an index stands for, as far as types go. */
export function checkIndex(type: Type, index: Value): number {
  const position = index.op === 'constant' ? index.components[0]! : 0;
  const isInteger = index.type === I32 || index.type === U32;
  if (!isInteger || position < 0 || position >= partCount(type) || (type.kind === 'struct' && index.op !== 'constant'))
    refuse(`an index is outside ${type.name}`);
  return position;
}

export const loadByParts = (builder: Builder, whole: Pointer): Value =>
  builder.compose(whole.type, (index) => whole.part(builder, indexConstant(index)).load(builder));

/** A read-only pointer whose value is computed instead of loaded. */
export const computedPointer = (
  type: Type,
  part: (builder: Builder, index: Value, position: number) => Pointer,
  load?: (builder: Builder) => Value,
): Pointer => ({
  type,
  part: (builder, index) => part(builder, index, checkIndex(type, index)),
  load(builder) {
    return load ? load(builder) : loadByParts(builder, this);
  },
  store: () => refuse('it writes to read-only memory'),
});

export function withPart(builder: Builder, whole: Value, position: number, part: Value): Value {
  return builder.construct(whole.type, builder.parts(whole).with(position, part));
}

/** A vector is always loaded and stored whole, so that its components can be followed from a store to a load. */
export class Location extends Place {
  /** `valueType` differs from the variable's own where that has a layout. */
  constructor(
    variable: Variable,
    path: readonly Value[] = [],
    private readonly valueType: Type = variable.type,
  ) {
    super(variable, path);
  }

  override get type(): Type {
    return this.valueType;
  }

  override part(_: Builder, index: Value): Pointer {
    const position = checkIndex(this.type, index);
    const type = partType(this.type, position);
    const inner = new Location(this.variable, [...this.path, index], type);
    if (this.type.kind !== 'vector') return inner;
    if (index.op !== 'constant' && this.variable.space === 'local') return inner;
    return {
      type,
      variable: this.variable,
      part: () => refuse('an index is given to a scalar'),
      load: (builder) =>
        index.op === 'constant'
          ? builder.extract(this.load(builder), position)
          : builder.pick(this.load(builder), index),
      store: (builder, value) => this.store(builder, withPart(builder, this.load(builder), position, value)),
    };
  }

  override load(builder: Builder): Value {
    const isAggregate = this.type.kind === 'struct' || this.type.kind === 'array';
    return isAggregate && this.variable.space === 'uniform' ? loadByParts(builder, this) : super.load(builder);
  }

  override store(builder: Builder, value: Value): void {
    if (this.variable.space !== 'local' || value.type !== this.type) refuse('a store has the wrong type or place');
    // Once stores are forwarded, this is all that is left of the variable's name.
    if (this.path.length === 0) builder.name(value, nameOf(value, this.variable));
    super.store(builder, value);
  }
}

/** The locals that have no name of the author's. */
export const UNNAMED = new Set(['local', 'param', 'merged']);

const nameOf = (value: Value, { name }: Variable): string | undefined =>
  value.op === 'load' || UNNAMED.has(name) ? undefined : name;
