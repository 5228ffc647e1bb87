/**
 * Numbers of 16 and 8 bits, which the IR holds in 32. An integer is always extended by the sign of its type, so it wraps
 * after each operation. A float is rounded when it is converted, and its arithmetic may then have more precision.
 */

import {
  arithmeticOf,
  componentCount,
  fromHalfBits,
  fromWord,
  isScalar,
  scalarOf,
  times,
  toHalfBits,
  toWord,
  vectorType,
  type Builder,
  type Type,
  type Value,
} from '@mordant/ir';
import { Op } from '../grammar.js';
import { withSign } from '../read/images.js';
import { refuse } from '../read/stream.js';
import { extended } from '../spellings.js';
import { operate } from './arithmetic.js';

export const WORD_BITS = 32;

/** A value, and the width of its components in the source. */
export interface Sized {
  readonly value: Value;
  readonly bits: number;
}

/** Keeps the low bits of each integer, and extends them by its sign. */
export function wrap(builder: Builder, value: Value, bits: number): Value {
  const apply = arithmeticOf(builder);
  const scalar = scalarOf(value.type);
  if (bits === WORD_BITS || scalar === 'f32' || scalar === 'bool') return value;
  if (scalar === 'u32') return apply('bitAnd', value, 2 ** bits - 1);
  return apply('shiftRight', apply('shiftLeft', value, WORD_BITS - bits), WORD_BITS - bits);
}

/** A scalar from the low bits of a `u32`. */
export function fromBits(builder: Builder, word: Value, type: Type, bits: number): Value {
  if (bits < WORD_BITS && scalarOf(type) === 'f32') return fromHalfBits(builder, word);
  return wrap(builder, fromWord(builder, word, type), bits);
}

/** Scalars of one width side by side in a `u32`, the first lowest, with zeros above them. */
export function toBits(builder: Builder, scalars: readonly Value[], bits: number): Value {
  const apply = arithmeticOf(builder);
  const [first] = scalars as [Value];
  if (bits < WORD_BITS && scalarOf(first.type) === 'f32')
    return scalars.length === 1
      ? toHalfBits(builder, first)
      : apply('packHalf2x16', builder.construct(vectorType('f32', 2), scalars));
  return scalars
    .map((scalar, index) => apply('shiftLeft', wrap(builder, toWord(builder, scalar), bits), index * bits))
    .reduce((word, field) => apply('bitOr', word, field));
}

const scalarsOf = (builder: Builder, value: Value): Value[] => (isScalar(value.type) ? [value] : builder.parts(value));

const joined = (builder: Builder, type: Type, scalars: readonly Value[]): Value =>
  isScalar(type) ? scalars[0]! : builder.construct(type, scalars);

/** Two at a time, as they are packed. */
export function roundToHalf(builder: Builder, value: Value): Value {
  const scalars = scalarsOf(builder, value);
  const pairs = times(Math.ceil(scalars.length / 2), (pair) =>
    builder.apply('unpackHalf2x16', toBits(builder, scalars.slice(2 * pair, 2 * pair + 2), 16)),
  );
  return joined(
    builder,
    value.type,
    scalars.map((_, index) => builder.extract(pairs[index >> 1]!, index & 1)),
  );
}

function reinterpret(builder: Builder, { value, bits }: Sized, type: Type, resultBits: number): Value {
  if (componentCount(value.type) * bits !== componentCount(type) * resultBits) refuse('a bit cast changes the size');
  const scalars = scalarsOf(builder, value);
  const component = (index: number): Value => {
    const first = index * resultBits;
    const word = toBits(builder, scalars.slice(Math.floor(first / bits), Math.ceil((first + resultBits) / bits)), bits);
    const field = arithmeticOf(builder)('shiftRight', word, first % bits);
    return fromBits(builder, field, vectorType(scalarOf(type), 1), resultBits);
  };
  return joined(builder, type, times(componentCount(type), component));
}

/** The operations that take their operands to be signed, whatever their types say. */
// prettier-ignore
const SIGNED = new Set<number>([
  Op.SDiv, Op.SRem, Op.SMod, Op.SLessThan, Op.SLessThanEqual, Op.SGreaterThan, Op.SGreaterThanEqual, Op.ConvertSToF,
  Op.ShiftRightArithmetic, Op.SConvert, ...(['SAbs', 'SSign', 'SMin', 'SMax', 'SClamp'] as const).map(extended),
]);

// prettier-ignore
const UNSIGNED = new Set<number>([
  Op.UDiv, Op.UMod, Op.ULessThan, Op.ULessThanEqual, Op.UGreaterThan, Op.UGreaterThanEqual, Op.ConvertUToF,
  Op.ShiftRightLogical, Op.UConvert, Op.IEqual, Op.INotEqual, ...(['UMin', 'UMax', 'UClamp'] as const).map(extended),
]);

export const changesWidth = (operation: number): boolean => operation >= Op.UConvert && operation <= Op.FConvert;

/** An operation whose result, of `bits` bits, or one of whose operands is narrow. */
export function operateOnNarrow(
  builder: Builder,
  operation: number,
  result: Type,
  bits: number,
  operands: readonly Sized[],
): Value {
  if (operation === Op.Bitcast) return reinterpret(builder, operands[0]!, result, bits);
  const sign = SIGNED.has(operation) ? 'i32' : UNSIGNED.has(operation) ? 'u32' : undefined;
  const values = operands.map((operand) => {
    const value = sign ? withSign(builder, operand.value, sign) : operand.value;
    return value === operand.value ? value : wrap(builder, value, operand.bits);
  });
  const value = changesWidth(operation)
    ? withSign(builder, values[0]!, scalarOf(result))
    : operate(builder, operation, result, values);
  const makesFloat = operation === Op.FConvert || operation === Op.ConvertSToF || operation === Op.ConvertUToF;
  if (makesFloat && bits < WORD_BITS) return roundToHalf(builder, value);
  return operation === Op.Select ? value : wrap(builder, value, bits);
}
