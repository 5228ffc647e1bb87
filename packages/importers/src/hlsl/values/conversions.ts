import { indicesBelow, times, type Value } from '@mordant/ir';
import { wrapInteger } from '@mordant/spirv';
import type { Context, Operand, Term } from '../context.js';
import { refuse } from '../faults.js';
import {
  ELEMENTS,
  isReal,
  isScalarType,
  isShort,
  numeric,
  scalarFor,
  sizeOf,
  type DataType,
  type Element,
  type HlslType,
  type Numeric,
} from '../types.js';
import { cellOf, fromCells, fromParts, partsOf, partTypesOf, selectCells } from './shapes.js';

export function operandOf(context: Context, term: Term): Operand {
  if (term.kind === 'data') return { type: term.type, value: term.read() };
  const fix =
    term.kind === 'void' ? 'Call it as a statement.' : 'It can only be sampled, indexed or passed to a function.';
  return context.fail('type-mismatch', `A value is needed here, but this is ${term.type.name}.`, fix);
}

export function numericOf(context: Context, term: Term): Operand<Numeric> {
  const { type, value } = operandOf(context, term);
  if (type.kind === 'numeric') return { type, value };
  const message = `\`${context.token.text}\` needs a scalar, vector or matrix, but is given ${type.name}.`;
  return context.fail('type-mismatch', message, 'Use one of its parts.');
}

export type Reshaping = 'none' | 'splat' | 'rearrange' | 'truncate';

function standsFor(from: HlslType, to: HlslType): boolean {
  if ('ir' in from && 'ir' in to) return from.ir === to.ir;
  if (from.kind !== to.kind) return false;
  if ('texel' in from && 'texel' in to) {
    const [a, b] = [from, to].map((type) => [
      type.dimension,
      scalarFor(type.texel.element),
      'isLine' in type && type.isLine,
    ]);
    return a!.join() === b!.join();
  }
  if (from.kind === 'buffer' && to.kind === 'buffer')
    return from.item.ir === to.item.ir && (from.isWritable || !to.isWritable);
  if (from.kind === 'handles' && to.kind === 'handles')
    return from.length === to.length && standsFor(from.item, to.item);
  return from.kind === 'sampler';
}

/** What an implicit conversion does to the shape. Undefined if there is no such conversion. */
export function reshapingOf(from: HlslType, to: HlslType): Reshaping | undefined {
  if (from.kind !== 'numeric' || to.kind !== 'numeric') return standsFor(from, to) ? 'none' : undefined;
  if (from.rows === to.rows && from.columns === to.columns) return 'none';
  if (isScalarType(from)) return 'splat';
  const areAlike = from.rows > 1 === to.rows > 1;
  if (!areAlike && sizeOf(from) === sizeOf(to)) return 'rearrange';
  return isScalarType(to) || (areAlike && from.rows >= to.rows && from.columns >= to.columns) ? 'truncate' : undefined;
}

/** An implicit conversion, as in an assignment. Every use of a value is one, so this is where 16-bit integers wrap. */
export function convert(context: Context, { type, value }: Operand, to: DataType, isCast = false): Value {
  const wrapped = (number: Value, { element }: Numeric): Value =>
    isShort(element) ? wrapInteger(context.builder, number, 16) : number;
  if (type.kind !== 'numeric' || to.kind !== 'numeric') return reshape(context, { type, value }, to, isCast);
  const converted = reshape(context, { type, value: wrapped(value, type) }, to, isCast);
  return to.element === type.element ? converted : wrapped(converted, to);
}

function reshape(context: Context, operand: Operand, to: DataType, isCast: boolean): Value {
  const { type, value } = operand;
  const reshaping = reshapingOf(type, to);
  if (!reshaping || (reshaping === 'truncate' && context.isFormula && !isCast)) {
    const fix = reshaping ? 'Choose its components with a swizzle.' : `Build a ${to.name} from its parts.`;
    return context.fail('type-mismatch', `${type.name} does not convert to ${to.name}.`, fix);
  }
  if (type.kind !== 'numeric' || to.kind !== 'numeric') return value;
  const { builder } = context;
  if (reshaping === 'none') return builder.convert(value, scalarFor(to.element));
  if (reshaping === 'splat') {
    const scalar = builder.convert(value, scalarFor(to.element));
    return fromCells(builder, to, () => scalar);
  }
  const cells = times(sizeOf(to), (cell) =>
    reshaping === 'rearrange' ? cell : Math.floor(cell / to.columns) * type.columns + (cell % to.columns),
  );
  if (to.rows === 1) return builder.convert(selectCells(builder, { type, value }, cells), scalarFor(to.element));
  const source = type.rows > 1 ? value : builder.convert(value, scalarFor(to.element));
  if (reshaping === 'truncate') {
    const rows = indicesBelow(to.rows);
    return builder.compose(to.ir, (column) => builder.swizzle(builder.extract(source, column), rows));
  }
  return fromCells(builder, to, (cell) => cellOf(builder, { type, value: source }, cells[cell]!));
}

/** A cast can also fill an aggregate with a scalar, or with the leading scalars of another. */
export function cast(context: Context, operand: Operand, to: DataType): Value {
  const { type } = operand;
  if (reshapingOf(type, to) || (type.kind === 'numeric' && to.kind === 'numeric'))
    return convert(context, operand, to, true);
  if (isScalarType(type)) {
    context.work.spend(partTypesOf(to).length, context.token);
    const parts = partTypesOf(to).map((part) => cast(context, operand, part));
    return fromParts(context.builder, to, parts);
  }
  return sizeOf(type) >= sizeOf(to) ? gather(context, [operand], to) : convert(context, operand, to);
}

/** Makes a value from the scalars of the operands in order, which must be enough. Parts that fit stay whole. */
export function gather(context: Context, operands: readonly Operand[], wanted: DataType): Value {
  const pending = operands.toReversed();
  const next = (fits: (type: DataType) => boolean): Operand => {
    while (!fits(pending.at(-1)!.type)) {
      const parts = partsOf(context.builder, pending.pop()!);
      context.work.spend(parts.length, context.token);
      for (const part of parts.toReversed()) pending.push(part);
    }
    return pending.pop()!;
  };
  const take = (type: DataType): Value => {
    if (reshapingOf(pending.at(-1)!.type, type) === 'none') return convert(context, pending.pop()!, type);
    if (type.kind !== 'numeric' || type.rows > 1) return fromParts(context.builder, type, partTypesOf(type).map(take));
    const pieces: Value[] = [];
    for (let room = type.columns; room > 0;) {
      const piece = next((found) => found.kind === 'numeric' && found.rows === 1 && found.columns <= room);
      pieces.push(convert(context, piece, numeric(type.element, sizeOf(piece.type))));
      room -= sizeOf(piece.type);
    }
    return fromParts(context.builder, type, pieces);
  };
  return take(wanted);
}

/** Builds a value as a constructor or an initialiser list does. */
export function assemble(context: Context, operands: readonly Operand[], type: DataType): Value {
  const given = operands.reduce((sum, operand) => sum + sizeOf(operand.type), 0);
  if (given === sizeOf(type)) return gather(context, operands, type);
  const message = `${type.name} has ${sizeOf(type)} component${sizeOf(type) > 1 ? 's' : ''}, but is given ${given}.`;
  return context.fail('type-mismatch', message, `Give it exactly ${sizeOf(type)}.`);
}

export function commonElement(types: readonly Numeric[], lowest: Element = 'bool'): Element {
  const elements = types.map((type) => type.element);
  const highest = ELEMENTS[Math.max(...[lowest, ...elements].map((element) => ELEMENTS.indexOf(element)))]!;
  return highest === 'real literal' && elements.some((element) => /^u?int/.test(element)) ? 'float' : highest;
}

/** The common type of some operands: scalars widen, and the longer of two vectors is truncated. */
export function commonType(context: Context, types: readonly Numeric[], element: Element): Numeric {
  const shaped = types.filter((type) => !isScalarType(type));
  if (shaped.length === 0) return numeric(element);
  if (shaped.some(({ rows }) => rows > 1 !== shaped[0]!.rows > 1)) {
    const message = `\`${context.token.text}\` works by component, and cannot join ${shaped.map(({ name }) => name).join(' and ')}.`;
    context.fail('type-mismatch', message, 'For the product of a matrix and a vector, use `mul`.');
  }
  const least = (size: 'rows' | 'columns'): number => Math.min(...shaped.map((type) => type[size]));
  return checkedType(context, element, least('columns'), least('rows'));
}

export function checkedType(context: Context, element: Element, columns: number, rows: number): Numeric {
  if (rows === 1 || isReal(element)) return numeric(element, columns, rows);
  return refuse(`\`${context.token.text}\` of a matrix`, context.token, 'Apply it to each row.');
}

export function unify(
  context: Context,
  operands: readonly Operand<Numeric>[],
  element: Element,
): { type: Numeric; values: Value[] } {
  const type = commonType(
    context,
    operands.map((operand) => operand.type),
    element,
  );
  return { type, values: operands.map((operand) => convert(context, operand, type)) };
}
