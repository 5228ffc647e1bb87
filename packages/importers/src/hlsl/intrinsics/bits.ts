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
import { refuse } from '../faults.js';
import { isReal, isShort, numeric, scalarFor, withElement, type Element } from '../types.js';
import { componentwise, INTEGERS, NUMBERS, type Domain } from '../values/operators.js';
import { cellOf, fromCells } from '../values/shapes.js';
import { each, ofNumbers, type Intrinsic, type Intrinsics } from './intrinsic.js';

/** What these functions give depends on the width. */
const ofWords =
  (domain: Domain): Domain =>
  (types, context) =>
    types.some(({ element }) => isShort(element))
      ? refuse(`\`${context.token.text}\` of a 16-bit integer`, context.token, 'Cast it to `int` or `uint` first.')
      : domain(types, context);

const UNSIGNED = ofWords((types, context) => INTEGERS(types, context) && 'uint');

const search =
  (unsigned: typeof highestBit, signed: typeof highestBit) =>
  (apply: Arithmetic, x: Value): Value =>
    scalarOf(x.type) === 'u32' ? unsigned(apply, x) : apply('toI32', signed(apply, apply('toU32', x)));

const reinterpret = (element: Element, from: Partial<Record<Scalar, BuiltinName>>): Intrinsic =>
  each(
    1,
    ofWords(NUMBERS),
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

const asShort =
  (element: Element): Intrinsic =>
  (context, args) =>
    args[0]?.type.kind === 'numeric' && isReal(args[0].type.element)
      ? byScalars('float', element, (builder, half) => builder.convert(toHalfBits(builder, half), scalarFor(element)))(
          context,
          args,
        )
      : each(
          1,
          () => element,
          (_, integer) => integer,
        )(context, args);

export const BITS: Intrinsics = {
  asfloat: reinterpret('float', { i32: 'intBitsToFloat', u32: 'uintBitsToFloat' }),
  asint: reinterpret('int', { f32: 'floatBitsToInt', u32: 'toI32' }),
  asuint: reinterpret('uint', { f32: 'floatBitsToUint', i32: 'toU32' }),
  asint16: asShort('int16_t'),
  asuint16: asShort('uint16_t'),
  asfloat16: byScalars('uint16_t', 'half', fromHalfBits),
  countbits: each(1, UNSIGNED, countBits),
  reversebits: each(1, UNSIGNED, reverseBits),
  firstbithigh: each(1, ofWords(INTEGERS), search(highestBit, highestSignedBit)),
  firstbitlow: each(1, INTEGERS, search(lowestBit, lowestBit)),
  f16tof32: byScalars('uint', 'float', fromHalfBits),
  f32tof16: byScalars('float', 'uint', toHalfBits),
};
