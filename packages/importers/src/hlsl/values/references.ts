/** Variables and their parts, to read and to assign to. */

import {
  constant,
  indexConstant,
  indicesBelow,
  isConstant,
  times,
  vectorType,
  type LocalVariable,
  type Value,
} from '@mordant/ir';
import type { Context, Operand, Reference, Term } from '../context.js';
import { holds, isScalarType, numeric, type DataType, type HlslType, type Numeric, type Struct } from '../types.js';
import { convert } from './conversions.js';
import { cellOf, fromCells, fromParts, selectCells } from './shapes.js';

export function assign(context: Context, target: Term, source: Operand): Operand {
  if (target.kind !== 'data' || !target.write) {
    const fix =
      'Constants, results, read-only buffers and swizzles that repeat a component are read-only. Copy it to a variable.';
    return context.fail('read-only', `\`${context.token.text}\` writes to something that cannot be changed.`, fix);
  }
  const value = convert(context, source, target.type);
  target.write(value);
  return { type: target.type, value };
}

/** A field or an item, reached through the variable that holds the whole. */
function partAt({ builder }: Context, whole: Reference, type: DataType, index: Value): Reference {
  const { variable, path: before } = whole.address!;
  const path = [...before, index];
  return {
    kind: 'data',
    type,
    address: { variable, path },
    read: () => builder.load(variable, path),
    write: whole.write && ((value) => builder.store(variable, value, path)),
  };
}

export function memberOf(context: Context, whole: Reference, name: string): Reference {
  const { type } = whole;
  if (type.kind === 'struct') return fieldOf(context, whole, type, name);
  const cells = type.kind === 'numeric' ? swizzleCells(type, name) : undefined;
  if (type.kind === 'numeric' && cells) return cellsOf(context, whole, type, cells);
  const fix =
    type.kind === 'array'
      ? 'Index it with brackets.'
      : `Use up to four of its components, such as \`${type.rows > 1 ? '_m00' : 'x'}\`.`;
  return context.fail('bad-swizzle', `${type.name} has no \`.${name}\`.`, fix);
}

function fieldOf(context: Context, whole: Reference, struct: Struct, name: string): Reference {
  const { builder } = context;
  const index = struct.fields.findIndex((field) => field.name === name);
  const { type } =
    struct.fields[index] ??
    context.fail(
      'unknown-name',
      `${struct.name} has no member \`${name}\`.`,
      `It has ${struct.fields.map((field) => field.name).join(', ')}.`,
    );
  if (whole.part) return whole.part(type, indexConstant(index));
  if (!whole.address) return { kind: 'data', type, read: () => builder.extract(whole.read(), index) };
  const part = partAt(context, whole, type, indexConstant(index));
  const { write } = whole;
  if (!write || holds(struct, ({ kind }) => kind === 'array')) return part;
  // The optimiser follows values only through whole stores, and equal samples merge only if it can follow them.
  return {
    ...part,
    write: (value) => write(builder.construct(struct.ir, builder.parts(whole.read()).with(index, value))),
  };
}

function swizzleCells({ rows, columns }: Numeric, name: string): number[] | undefined {
  if (rows === 1) {
    const letters = /^[xyzw]{1,4}$/.test(name) ? 'xyzw' : /^[rgba]{1,4}$/.test(name) ? 'rgba' : undefined;
    const cells = letters ? [...name].map((letter) => letters.indexOf(letter)) : undefined;
    return cells?.every((cell) => cell < columns) ? cells : undefined;
  }
  if (!/^(?:(?:_m[0-3]{2}){1,4}|(?:_[1-4]{2}){1,4})$/.test(name)) return undefined;
  const base = name.startsWith('_m') ? 0 : 1;
  const pairs = name.match(/\d\d/g)!.map(([row, column]) => [Number(row) - base, Number(column) - base] as const);
  const fits = pairs.every(([row, column]) => row < rows && column < columns);
  return fits ? pairs.map(([row, column]) => row * columns + column) : undefined;
}

function cellsOf({ builder }: Context, whole: Reference, from: Numeric, cells: readonly number[]): Reference {
  const type = numeric(from.element, cells.length);
  const componentAt = from.rows === 1 && from.columns > 1 ? whole.part : undefined;
  if (componentAt && cells.length === 1) return componentAt(type, indexConstant(cells[0]!));
  const write = (value: Value): void => {
    if (componentAt)
      return cells.forEach((cell, index) =>
        componentAt(numeric(from.element), indexConstant(cell)).write!(cellOf(builder, { type, value }, index)),
      );
    const old = { type: from, value: whole.read() };
    const merged = (cell: number): Value =>
      cells.includes(cell) ? cellOf(builder, { type, value }, cells.indexOf(cell)) : cellOf(builder, old, cell);
    whole.write!(fromCells(builder, from, merged));
  };
  return {
    kind: 'data',
    type,
    read: () => selectCells(builder, { type: from, value: whole.read() }, cells),
    write: whole.write && new Set(cells).size === cells.length ? write : undefined,
  };
}

/** An item of an array, a row of a matrix or a component of a vector. */
export function itemOf(context: Context, whole: Reference, given: Operand<Numeric>): Reference {
  const { type } = whole;
  if (type.kind === 'struct' || isScalarType(type))
    return context.fail('type-mismatch', `${type.name} has no parts to index.`, 'Remove the brackets.');
  if (!isScalarType(given.type))
    context.fail('type-mismatch', `An index must be a scalar, but is ${given.type.name}.`, 'Use one component.');
  const index = convert(context, given, numeric(given.type.element === 'uint' ? 'uint' : 'int'));
  const position = knownPosition(context, index, type.kind === 'array' ? type.length : countOf(type), type);
  if (type.kind === 'numeric') {
    if (position === undefined && whole.part && type.rows === 1) return whole.part(numeric(type.element), index);
    if (position === undefined) return pickedFrom(context, whole, type, index);
    const cells = type.rows > 1 ? times(type.columns, (column) => position * type.columns + column) : [position];
    return cellsOf(context, whole, type, cells);
  }
  if (whole.part) return whole.part(type.item, index);
  if (whole.address) return partAt(context, whole, type.item, index);
  if (position !== undefined)
    return { kind: 'data', type: type.item, read: () => context.builder.extract(whole.read(), position) };
  const variable: LocalVariable = context.spill(whole.read());
  return partAt(context, { ...whole, address: { variable, path: [] } }, type.item, index);
}

const countOf = ({ rows, columns }: Numeric): number => (rows > 1 ? rows : columns);

/** An iteration of an unrolled loop may guard an index that is out of range. If not, the compiler reports it. */
export function knownPosition(context: Context, index: Value, count: number, type: HlslType): number | undefined {
  if (!isConstant(index)) return undefined;
  const position = index.components[0]!;
  if (position >= 0 && position < count) return position;
  if (context.isUnrolling) return undefined;
  const message = `Index ${position} is outside ${type.name}.`;
  return context.fail('index-out-of-range', message, `Use an index from 0 to ${count - 1}.`);
}

function pickedFrom(context: Context, whole: Reference, from: Numeric, index: Value): Reference {
  const { builder } = context;
  const isMatrix = from.rows > 1;
  const type = numeric(from.element, isMatrix ? from.columns : 1);
  const count = countOf(from);
  const vectors = (): Value[] => (isMatrix ? builder.parts(whole.read()) : [whole.read()]);
  const write = (value: Value): void => {
    const positions = constant(vectorType(index.type.name === 'u32' ? 'u32' : 'i32', count), indicesBelow(count));
    const isChosen = builder.apply('eq', builder.splat(index, count), positions);
    const changed = vectors().map((vector, column) =>
      builder.apply('select', isChosen, builder.splat(cellOf(builder, { type, value }, column), count), vector),
    );
    whole.write!(isMatrix ? builder.construct(from.ir, changed) : changed[0]!);
  };
  const picked = (): Value[] => vectors().map((vector) => builder.pick(vector, index));
  return { kind: 'data', type, read: () => fromParts(builder, type, picked()), write: whole.write && write };
}
