import type { Type } from '@mordant/ir';
import { describe, fail } from '../errors.js';
import type { Input, Rate, Shape, ValueOf } from './types.js';

export const TYPE: unique symbol = Symbol('type');

declare const describes: unique symbol;

/** A constructor, such as `vec3`, also stands for its type in declarations. */
export interface Schema<out D = Shape> {
  readonly [TYPE]: Type;
  readonly [describes]: D;
}

/** Schemas by name, such as the fields of a struct. */
export type Schemas = { readonly [name: string]: Schema };

/** The shape that a schema stands for. */
export type ShapeIn<T> = T extends Schema<infer D> ? D : never;
/** The shapes of a set of schemas, by name. */
export type ShapesIn<T> = { readonly [Name in keyof T]: ShapeIn<T[Name]> };

/** The value type of a schema: `Infer<typeof Light>`. */
export type Infer<T extends Schema, R extends Rate = Rate> = ValueOf<ShapeIn<T>, R>;

/** The values of a set of schemas, by name. */
export type ValuesOf<T, R extends Rate = Rate> = { readonly [Name in keyof T]: ValueOf<ShapeIn<T[Name]>, R> };
/** What may be given for each of a set of schemas. */
export type InputsOf<T> = { readonly [Name in keyof T]: Input<ShapeIn<T[Name]>> };

const PARTS = Symbol('parts');

/** `parts` are a struct's fields or an array's element, as they were declared. */
export function schema<T extends Schema>(
  type: Type,
  construct: (...operands: never[]) => unknown,
  parts: readonly unknown[] = [],
): T {
  return Object.assign(construct, { [TYPE]: type, [PARTS]: parts }) as unknown as T;
}

/** They say what a type does not, such as which of its integers are atomic. */
export const partsOfSchema = (whole: unknown): readonly unknown[] =>
  (whole as { readonly [PARTS]?: readonly unknown[] })[PARTS] ?? [];

export function typeOfSchema(candidate: unknown, subject: string): Type {
  const type = (candidate as Partial<Schema> | undefined)?.[TYPE];
  return (
    type ??
    fail(
      'not-a-type',
      `${subject} must be a type, but is ${describe(candidate)}.`,
      'Name a constructor without calling it, such as `f32` or `vec3`, or use `struct` or `arrayOf`.',
    )
  );
}
