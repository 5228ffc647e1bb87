/** Types are interned: two types are the same exactly when they are the same object. */

import type { Scalar } from '@mordant/format';
import { Numbering, TupleMap } from './tuple-map.js';

export type { Scalar };

/** A scalar is a vector of size 1, so that component-wise code has one case. */
export interface VectorType {
  readonly kind: 'vector';
  readonly name: string;
  readonly scalar: Scalar;
  readonly size: number;
}

export interface MatrixType {
  readonly kind: 'matrix';
  readonly name: string;
  readonly columns: number;
  readonly rows: number;
}

export interface ArrayType {
  readonly kind: 'array';
  readonly name: string;
  readonly element: Type;
  readonly length: number;
}

export interface Member {
  readonly name: string;
  readonly type: Type;
  /** Bytes from the start of the struct, in a uniform block. Where absent, std140 decides. */
  readonly offset?: number;
}

export interface StructType {
  readonly kind: 'struct';
  readonly name: string;
  readonly members: readonly Member[];
}

export interface VoidType {
  readonly kind: 'void';
  readonly name: string;
}

export type Type = VectorType | MatrixType | ArrayType | StructType | VoidType;

export const SCALARS: readonly Scalar[] = ['bool', 'i32', 'u32', 'f32'];

const vectorsOf = (scalar: Scalar): VectorType[] =>
  [1, 2, 3, 4].map((size) => ({ kind: 'vector', name: size === 1 ? scalar : `vec${size}<${scalar}>`, scalar, size }));

const VECTORS = { bool: vectorsOf('bool'), i32: vectorsOf('i32'), u32: vectorsOf('u32'), f32: vectorsOf('f32') };

const MATRICES = [2, 3, 4].map((columns) =>
  [2, 3, 4].map((rows): MatrixType => ({ kind: 'matrix', name: `mat${columns}x${rows}`, columns, rows })),
);

export const vectorType = (scalar: Scalar, size: number): VectorType => VECTORS[scalar][size - 1]!;
export const matrixType = (columns: number, rows: number): MatrixType => MATRICES[columns - 2]![rows - 2]!;

export const VOID: VoidType = { kind: 'void', name: 'void' };
export const BOOL = vectorType('bool', 1);
export const I32 = vectorType('i32', 1);
export const U32 = vectorType('u32', 1);
export const F32 = vectorType('f32', 1);
export const [VEC2, VEC3, VEC4] = [vectorType('f32', 2), vectorType('f32', 3), vectorType('f32', 4)];

const arrays = new TupleMap<ArrayType>();
const structs = new TupleMap<StructType>();
/** Of types, and of the names in them. */
const numbering = new Numbering();

export function arrayType(element: Type, length: number): ArrayType {
  const key = [numbering.of(element), length];
  return (
    arrays.get(key) ?? arrays.add(key, { kind: 'array', name: `array<${element.name}, ${length}>`, element, length })
  );
}

export function structType(name: string, members: readonly Member[]): StructType {
  const key = [numbering.of(name)];
  for (const member of members) key.push(numbering.of(member.name), numbering.of(member.type), member.offset ?? -1);
  return structs.get(key) ?? structs.add(key, { kind: 'struct', name, members });
}

export const isScalar = (type: Type): boolean => type.kind === 'vector' && type.size === 1;

/** How many components, columns, elements or members a type has. A scalar has none. */
export function partCount(type: Type): number {
  switch (type.kind) {
    case 'vector':
      return type.size === 1 ? 0 : type.size;
    case 'matrix':
      return type.columns;
    case 'array':
      return type.length;
    case 'struct':
      return type.members.length;
    case 'void':
      return 0;
  }
}

export function partType(type: Type, index: number): Type {
  switch (type.kind) {
    case 'vector':
      return vectorType(type.scalar, 1);
    case 'matrix':
      return vectorType('f32', type.rows);
    case 'array':
      return type.element;
    case 'struct':
      return type.members[index]!.type;
    case 'void':
      return VOID;
  }
}

export const partTypes = (type: Type): Type[] => times(partCount(type), (index) => partType(type, index));

/** How many scalars a type holds in all. */
export function componentCount(type: Type): number {
  switch (type.kind) {
    case 'vector':
      return type.size;
    case 'matrix':
      return type.columns * type.rows;
    case 'array':
      return type.length * componentCount(type.element);
    case 'struct':
      return type.members.reduce((sum, member) => sum + componentCount(member.type), 0);
    case 'void':
      return 0;
  }
}

/** Where a part begins among the flattened scalars of its parent. */
export function firstComponentOf(type: Type, index: number): number {
  if (type.kind !== 'struct') return index * componentCount(partType(type, index));
  let first = 0;
  for (let before = 0; before < index; before++) first += componentCount(type.members[before]!.type);
  return first;
}

/** Those of a value's components that make up one of its parts. */
export function componentsOfPart<T>(type: Type, index: number, components: readonly T[]): T[] {
  const first = firstComponentOf(type, index);
  return components.slice(first, first + componentCount(partType(type, index)));
}

/** The scalar that a vector or matrix is made of. */
export const scalarOf = (type: Type): Scalar => (type.kind === 'vector' ? type.scalar : 'f32');

export function times<T>(count: number, make: (index: number) => T): T[] {
  const items: T[] = [];
  for (let index = 0; index < count; index++) items.push(make(index));
  return items;
}

export const indicesBelow = (count: number): number[] => times(count, (index) => index);

/** As `flatMap`, which V8 runs about ten times more slowly. */
export function concatMap<T, U>(items: readonly T[], partsOf: (item: T) => readonly U[]): U[] {
  const parts: U[] = [];
  for (const item of items) for (const part of partsOf(item)) parts.push(part);
  return parts;
}
