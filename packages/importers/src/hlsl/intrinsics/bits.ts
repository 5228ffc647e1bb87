/** GLSL ES 3.00 cannot count or find bits, so those intrinsics are written out. */

import { F32, filled, scalarOf, times, vectorType, type BuiltinName, type Scalar, type Value } from '@mordant/ir';
import type { Context } from '../context.js';
import { numeric, type Element } from '../types.js';
import { componentwise, INTEGERS, NUMBERS, type Domain } from '../values/operators.js';
import { cellOf, fromCells } from '../values/shapes.js';
import { each, ofNumbers, type Apply, type Intrinsic, type Intrinsics } from './intrinsic.js';

const UNSIGNED: Domain = (types, context) => INTEGERS(types, context) && 'uint';

/** Every other run of 1, 2, 4, 8 and 16 bits. */
const RUNS = [0x55_55_55_55, 0x33_33_33_33, 0x0f_0f_0f_0f, 0x00_ff_00_ff, 0x00_00_ff_ff];

/** Joins neighbouring runs of bits, from single ones up to halves of the word. */
const inRuns = (apply: Apply, bits: Value, join: (low: Value, high: Value, width: number) => Value): Value =>
  RUNS.reduce(
    (word, mask, level) =>
      join(apply('bitAnd', word, mask), apply('bitAnd', apply('shiftRight', word, 2 ** level), mask), 2 ** level),
    bits,
  );

const countBits = (apply: Apply, bits: Value): Value => inRuns(apply, bits, (low, high) => apply('add', low, high));

const reverseBits = (apply: Apply, bits: Value): Value =>
  inRuns(apply, bits, (low, high, width) => apply('bitOr', apply('shiftLeft', low, width), high));

/** With no bit set, the result wraps to all ones, as it should. */
function highestBit(apply: Apply, bits: Value): Value {
  const smeared = [1, 2, 4, 8, 16].reduce(
    (word, shift) => apply('bitOr', word, apply('shiftRight', word, shift)),
    bits,
  );
  return apply('sub', countBits(apply, smeared), 1);
}

/** Of a negative number, the highest bit that is clear. */
function firstBitHigh(apply: Apply, x: Value): Value {
  if (scalarOf(x.type) === 'u32') return highestBit(apply, x);
  return apply('toI32', highestBit(apply, apply('toU32', apply('bitXor', x, apply('shiftRight', x, 31)))));
}

function firstBitLow(apply: Apply, x: Value): Value {
  const lowest = apply('bitAnd', x, apply('sub', 0, x));
  return scalarOf(x.type) === 'u32'
    ? highestBit(apply, lowest)
    : apply('toI32', highestBit(apply, apply('toU32', lowest)));
}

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

const byScalars = (from: Element, to: Element, compute: (context: Context, scalar: Value) => Value): Intrinsic =>
  ofNumbers(1, (context, given) => {
    const { builder } = context;
    const { columns } = given!.type;
    const onVector = (value: Value): Value =>
      fromCells(
        builder,
        numeric(to, columns),
        times(columns, (cell) => compute(context, cellOf(builder, { type: numeric(from, columns), value }, cell))),
      );
    return componentwise(context, [given!], () => from, onVector, to);
  });

export const BITS: Intrinsics = {
  asfloat: reinterpret('float', { i32: 'intBitsToFloat', u32: 'uintBitsToFloat' }),
  asint: reinterpret('int', { f32: 'floatBitsToInt', u32: 'toI32' }),
  asuint: reinterpret('uint', { f32: 'floatBitsToUint', i32: 'toU32' }),
  countbits: each(1, UNSIGNED, countBits),
  reversebits: each(1, UNSIGNED, reverseBits),
  firstbithigh: each(1, INTEGERS, firstBitHigh),
  firstbitlow: each(1, INTEGERS, firstBitLow),
  f16tof32: byScalars('uint', 'float', ({ builder }, bits) =>
    builder.extract(builder.apply('unpackHalf2x16', bits), 0),
  ),
  f32tof16: byScalars('float', 'uint', ({ builder }, x) =>
    builder.apply('packHalf2x16', builder.construct(vectorType('f32', 2), [x, filled(F32, 0)])),
  ),
};
