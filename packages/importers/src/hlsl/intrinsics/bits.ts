import {
  Builder,
  countBits,
  fromHalfBits,
  highestBit,
  highestSignedBit,
  lowestBit,
  reverseBits,
  scalarOf,
  toHalfBits,
  type Arithmetic,
  type BuiltinName,
  type Scalar,
  type Value,
} from '@mordant/ir';
import { numeric, withElement, type Element } from '../types.js';
import { componentwise, INTEGERS, NUMBERS, type Domain } from '../values/operators.js';
import { cellOf, fromCells } from '../values/shapes.js';
import { each, ofNumbers, type Intrinsic, type Intrinsics } from './intrinsic.js';

const UNSIGNED: Domain = (types, context) => INTEGERS(types, context) && 'uint';

const search =
  (unsigned: typeof highestBit, signed: typeof highestBit) =>
  (apply: Arithmetic, x: Value): Value =>
    scalarOf(x.type) === 'u32' ? unsigned(apply, x) : apply('toI32', signed(apply, apply('toU32', x)));

const reinterpret = (element: Element, from: Partial<Record<Scalar, BuiltinName>>): Intrinsic =>
  each(
    1,
    NUMBERS,
    (apply, x) => {
      const name = from[scalarOf(x.type)];
      return name ? apply(name, x) : x;
    },
    element,
  );

const byScalars = (from: Element, to: Element, compute: (builder: Builder, scalar: Value) => Value): Intrinsic =>
  ofNumbers(1, (context, given) => {
    const { builder } = context;
    const type = numeric(from, given!.type.columns);
    const onVector = (value: Value): Value =>
      fromCells(builder, withElement(type, to), (cell) => compute(builder, cellOf(builder, { type, value }, cell)));
    return componentwise(context, [given!], () => from, onVector, to);
  });

export const BITS: Intrinsics = {
  asfloat: reinterpret('float', { i32: 'intBitsToFloat', u32: 'uintBitsToFloat' }),
  asint: reinterpret('int', { f32: 'floatBitsToInt', u32: 'toI32' }),
  asuint: reinterpret('uint', { f32: 'floatBitsToUint', i32: 'toU32' }),
  countbits: each(1, UNSIGNED, countBits),
  reversebits: each(1, UNSIGNED, reverseBits),
  firstbithigh: each(1, INTEGERS, search(highestBit, highestSignedBit)),
  firstbitlow: each(1, INTEGERS, search(lowestBit, lowestBit)),
  f16tof32: byScalars('uint', 'float', fromHalfBits),
  f32tof16: byScalars('float', 'uint', toHalfBits),
};
