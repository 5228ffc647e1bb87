import {
  arrayType,
  componentCount,
  MAX_COMPONENTS,
  MAX_MEMBERS,
  scalarLayout,
  structType,
  type Member,
  type Type,
  type Value,
} from '@mordant/ir';
import { checkInteger, checkKeys, checkName } from '../declarations.js';
import { fail } from '../errors.js';
import { toType, unify } from '../recording/operands.js';
import { builder } from '../recording/recorder.js';
import { wrap } from './objects.js';
import { schema, typeOfSchema, type InputsOf, type Schema, type Schemas, type ShapesIn } from './schema.js';
import type {
  ArrayShape,
  ArrayValue,
  Input,
  Operand,
  RateOf,
  ShapeOf,
  StructShape,
  StructValue,
  Typed,
} from './types.js';

/** Makes structs of one type, and stands for that type in declarations. */
export interface StructConstructor<Fields extends Schemas> extends Schema<StructShape<ShapesIn<Fields>>> {
  <Values extends InputsOf<Fields>>(
    values: Values,
  ): StructValue<ShapesIn<Fields>, RateOf<Values[keyof Values]> | 'uniform'>;
}

/** Makes arrays of one type, and stands for that type in declarations. */
export interface ArrayConstructor<Element> extends Schema<ArrayShape<Element>> {
  <Item extends Input<Element>>(elements: readonly Item[]): ArrayValue<Element, RateOf<Item> | 'uniform'>;
}

/**
 * `tsc` puts off a generic call that returns a function, and by then a callback beside it has been typed without it. It
 * does not put off one that returns an intersection.
 */
type Eager<Constructor> = Constructor & { readonly isEager?: true };

/** WebGL refuses more, and a uniform block counts as one level. */
const MAX_STRUCT_DEPTH = 4;

function structDepth(type: Type): number {
  if (type.kind === 'array') return structDepth(type.element);
  return type.kind === 'struct' ? 1 + Math.max(0, ...type.members.map((member) => structDepth(member.type))) : 0;
}

/** Refuses an array or struct that some target could not declare. */
export function checkAggregate<T extends Type>(type: T): T {
  if (type.kind === 'array' && type.element.kind === 'array') {
    fail(
      'type-mismatch',
      'An array cannot hold arrays, which GLSL ES 3.00 lacks.',
      'Put the inner array in a `struct`, or use one longer array.',
    );
  }
  if (structDepth(type) > MAX_STRUCT_DEPTH) {
    fail(
      'too-deep',
      `${type.name} nests structs more than ${MAX_STRUCT_DEPTH} deep, which WebGL refuses.`,
      'Flatten the innermost into its parent.',
    );
  }
  if (type.kind === 'struct' && type.members.length > MAX_MEMBERS) {
    fail('too-large', `${type.name} has more than ${MAX_MEMBERS} members.`, 'Use an array or a list.');
  }
  if (componentCount(type) <= MAX_COMPONENTS) return type;
  return fail(
    'too-large',
    `${type.name} holds more than ${MAX_COMPONENTS} numbers.`,
    'Keep large tables in a texture.',
  );
}

export function membersOf(subject: string, fields: Schemas): Member[] {
  const members = Object.entries(fields).map(([name, field]) => ({ name, type: typeOfSchema(field, `\`${name}\``) }));
  if (members.length === 0) fail('bad-option', `${subject} has no fields.`, 'Give it at least one.');
  return members;
}

/** Declares a record type. The result constructs its values, and stands for it in other declarations. */
export function struct<Fields extends Schemas>(name: string, fields: Fields): Eager<StructConstructor<Fields>> {
  checkName('a struct', name);
  const type = checkAggregate(structType(name, membersOf(`Struct \`${name}\``, fields)));
  const names = Object.keys(fields);
  const construct = (values: Record<string, unknown>): unknown => {
    checkKeys(`\`${name}\``, values, names, names);
    const parts = type.members.map((member) => toType(values[member.name], member.type, `\`${name}.${member.name}\``));
    return wrap(builder().construct(type, parts));
  };
  return schema(type, construct, Object.values(fields));
}

/** Declares an array type. */
export function arrayOf<Element>(element: Schema<Element>, length: number): Eager<ArrayConstructor<Element>> {
  const type = checkAggregate(
    arrayType(typeOfSchema(element, "An array's element"), checkInteger("An array's length", length, 1)),
  );
  const construct = (elements: readonly unknown[]): unknown => {
    if (!Array.isArray(elements) || elements.length !== length) {
      fail(
        'type-mismatch',
        `${type.name} is made from a JavaScript array of ${length} elements.`,
        `Give it exactly ${length}.`,
      );
    }
    return wrap(
      builder().construct(
        type,
        Array.from(elements, (item) => toType(item, type.element, 'An element')),
      ),
    );
  };
  return schema(type, construct, [element]);
}

type ElementShape<Item> = [Extract<Item, Typed>] extends [never] ? ShapeOf<Item> : ShapeOf<Extract<Item, Typed>>;

/** An array of the given values, for indexing with a computed index. With a known index, a JavaScript array will do. */
export function array<Item extends Typed | Operand>(
  elements: readonly Item[],
): ArrayValue<ElementShape<Item>, RateOf<Item> | 'uniform'> {
  const values: Value[] = Array.isArray(elements) ? unify([...elements]) : [];
  const element = values[0]?.type;
  if (!element || values.some((value) => value.type !== element)) {
    fail(
      'type-mismatch',
      '`array` takes a JavaScript array of one or more values, all of one type.',
      'Convert the elements to one type.',
    );
  }
  return wrap(builder().construct(checkAggregate(arrayType(element, values.length)), values));
}

/** A bool has no layout in memory that the host fills. */
export const hasBool = (type: Type): boolean => scalarLayout(type).some(({ scalar }) => scalar === 'bool');
