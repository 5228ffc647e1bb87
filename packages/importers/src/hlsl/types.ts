/** HLSL's types. A data type carries the IR type that holds it. */

import {
  arrayType,
  componentCount,
  matrixType,
  MAX_COMPONENTS,
  MAX_MEMBERS,
  structType,
  vectorType,
  type Scalar,
  type StorageTexture,
  type Texture,
  type Type,
} from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { fail } from './faults.js';
import { MAX_TYPE_DEPTH } from './limits.js';

/** Element types in order of promotion. A literal ranks just below the types that it fits, so it widens none. */
export const ELEMENTS = [
  'bool',
  'whole literal',
  'int16_t',
  'uint16_t',
  'int',
  'uint',
  'real literal',
  'half',
  'float',
] as const;

export type Element = (typeof ELEMENTS)[number];

/** A vector has one row, and a scalar one column as well. */
export interface Numeric {
  readonly kind: 'numeric';
  readonly name: string;
  readonly element: Element;
  readonly rows: number;
  readonly columns: number;
  /** It has the method `SubpassLoad`, which gives its value. */
  readonly isSubpassInput?: boolean;
  readonly ir: Type;
}

export interface ArrayOf {
  readonly kind: 'array';
  readonly name: string;
  readonly item: DataType;
  readonly length: number;
  readonly ir: Type;
}

export interface Field {
  readonly name: string;
  readonly type: DataType;
  readonly isPrecise?: boolean;
}

export interface Struct {
  readonly kind: 'struct';
  readonly name: string;
  readonly fields: readonly Field[];
  readonly hasPrecise?: boolean;
  readonly ir: Type;
}

export interface TextureType {
  readonly kind: 'texture';
  readonly name: string;
  readonly dimension: Texture['dimension'];
  readonly texel: Numeric;
  /** It is 1D in the source, and a 2D texture of one row in the DSL. */
  readonly isLine?: boolean;
}

/** A `RWTexture`. */
export interface ImageType {
  readonly kind: 'image';
  readonly name: string;
  readonly dimension: StorageTexture['dimension'];
  readonly texel: Numeric;
}

export interface BufferType {
  readonly kind: 'buffer';
  readonly name: string;
  readonly item: DataType;
  readonly isWritable: boolean;
}

/** An array of textures or of samplers. */
export interface HandleArray {
  readonly kind: 'handles';
  readonly name: string;
  readonly item: TextureType | typeof SAMPLER;
  readonly length: number;
}

export const SAMPLER = { kind: 'sampler', name: 'SamplerState' } as const;
export const NOTHING = { kind: 'void', name: 'void' } as const;

export type DataType = Numeric | ArrayOf | Struct;
export type HlslType = DataType | TextureType | ImageType | BufferType | HandleArray | typeof SAMPLER | typeof NOTHING;

export const isData = (type: HlslType): type is DataType => 'ir' in type;

const SCALARS: Record<Element, Scalar> = {
  bool: 'bool',
  'whole literal': 'i32',
  int16_t: 'i32',
  uint16_t: 'u32',
  int: 'i32',
  uint: 'u32',
  'real literal': 'f32',
  half: 'f32',
  float: 'f32',
};

export const scalarFor = (element: Element): Scalar => SCALARS[element];
export const isShort = (element: Element): boolean => element.endsWith('16_t');
export const isReal = (element: Element): boolean => SCALARS[element] === 'f32';

/** The IR has only matrices of floats, which the caller must ensure. */
export function numeric(element: Element, columns = 1, rows = 1): Numeric {
  const stem = element === 'whole literal' ? 'int' : element === 'real literal' ? 'float' : element;
  const name = rows > 1 ? `${stem}${rows}x${columns}` : `${stem}${columns > 1 ? columns : ''}`;
  const ir = rows > 1 ? matrixType(columns, rows) : vectorType(SCALARS[element], columns);
  return { kind: 'numeric', name, element, rows, columns, ir };
}

/** What the IR says a texture holds, if that is not floats. */
export function integersOf({ texel }: TextureType): Pick<Texture, 'scalar'> {
  const scalar = scalarFor(texel.element);
  return scalar === 'i32' || scalar === 'u32' ? { scalar } : {};
}

export const withElement = ({ columns, rows }: Numeric, element: Element): Numeric => numeric(element, columns, rows);

export const isScalarType = (type: HlslType): boolean => type.kind === 'numeric' && type.rows * type.columns === 1;

export const sizeOf = (type: DataType): number => componentCount(type.ir);

export function arrayOf(item: DataType, length: number, token: Token): ArrayOf {
  const name = item.name.replace(/\[|$/, `[${length}]$&`);
  if (name.split('[').length - 1 > MAX_TYPE_DEPTH)
    fail('too-deep', `This array has more than ${MAX_TYPE_DEPTH} dimensions.`, token, 'Use fewer, longer ones.');
  return checkSize({ kind: 'array', name, item, length, ir: arrayType(item.ir, length) }, token);
}

export function structOf(name: string, fields: readonly Field[], token: Token): Struct {
  if (fields.length > MAX_MEMBERS)
    fail('too-large', `\`${name}\` has more than ${MAX_MEMBERS} members.`, token, 'Use an array.');
  const members = fields.map((field) => ({ name: field.name, type: field.type.ir }));
  const hasPrecise = fields.some((field) => field.isPrecise);
  const type = checkSize<Struct>({ kind: 'struct', name, fields, hasPrecise, ir: structType(name, members) }, token);
  if (structDepth(type) <= MAX_TYPE_DEPTH) return type;
  const message = `\`${name}\` nests structs more than ${MAX_TYPE_DEPTH} deep, which WebGL refuses.`;
  return fail('too-deep', message, token, 'Flatten the innermost into its parent.');
}

function structDepth(type: DataType): number {
  if (type.kind === 'array') return structDepth(type.item);
  return type.kind === 'struct' ? 1 + Math.max(...type.fields.map((field) => structDepth(field.type))) : 0;
}

function checkSize<T extends DataType>(type: T, token: Token): T {
  if (sizeOf(type) <= MAX_COMPONENTS) return type;
  const message = `${type.name} holds more than ${MAX_COMPONENTS} numbers.`;
  return fail('too-large', message, token, 'Keep large tables in a texture.');
}

/** Whether the type, or any type inside it, passes the test. */
export function holds(type: DataType, test: (part: DataType) => boolean): boolean {
  if (test(type)) return true;
  if (type.kind === 'array') return holds(type.item, test);
  return type.kind === 'struct' && type.fields.some((field) => holds(field.type, test));
}
