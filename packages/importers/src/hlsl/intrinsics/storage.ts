/** Structured buffers, writable textures and the `Interlocked` functions. The DSL's declarations lay them out. */

import {
  arrayType,
  filled,
  texelType,
  U32,
  UNSIZED,
  wordStrideOf,
  type AtomicOperation,
  type Value,
} from '@mordant/ir';
import { standInBuffer, standInImage } from '../../library/resources.js';
import { NO_TERM, type BufferTerm, type Context, type ImageTerm, type Reference, type Term } from '../context.js';
import { refuse } from '../faults.js';
import { isScalarType, numeric, scalarFor, type DataType, type Numeric } from '../types.js';
import { convert, numericOf, operandOf } from '../values/conversions.js';
import { assign } from '../values/references.js';
import { checkCount, type Intrinsic, type Intrinsics } from './intrinsic.js';

const boundOf = ({ bound, declared, type }: BufferTerm) => bound ?? standInBuffer(declared.text, type.item.ir);

/** An access touches only the words of its own part, since other invocations may be changing the rest. */
function placeIn(context: Context, buffer: BufferTerm, type: DataType, path: readonly Value[]): Reference {
  const { builder } = context;
  const { layout } = boundOf(buffer);
  const changes = {
    write: (value: Value) => layout.set(builder, path, value),
    atomic: (operation: AtomicOperation, values: readonly Value[]) => layout.atomic(builder, operation, path, values),
  };
  return {
    kind: 'data',
    type,
    read: () => layout.get(builder, path),
    part: (partType, index) => placeIn(context, buffer, partType, [...path, index]),
    ...(buffer.type.isWritable && changes),
  };
}

export const elementAt = (context: Context, buffer: BufferTerm, index: Term): Reference =>
  placeIn(context, buffer, buffer.type.item, [convert(context, operandOf(context, index), numeric('uint'))]);

export function storedTexelAt(context: Context, image: ImageTerm, texel: Term): Reference {
  const { builder } = context;
  const { dimension, texel: type } = image.type;
  const memory = image.bound ?? standInImage(image.declared.text, dimension, scalarFor(type.element));
  const whole = convert(context, operandOf(context, texel), numeric('int', dimension === '2d' ? 2 : 3));
  const path = dimension === '2d-array' ? [builder.swizzle(whole, [0, 1]), builder.extract(whole, 2)] : [whole];
  const stored = numeric(type.element, 4);
  const padded = (value: Value): Value =>
    type.columns === 4
      ? value
      : builder.construct(texelType(memory), [value, filled(numeric(type.element, 4 - type.columns).ir, 0)]);
  return {
    kind: 'data',
    type,
    read: () => convert(context, { type: stored, value: builder.read(memory, path) }, type),
    write: (value) => builder.write(memory, padded(value), path),
  };
}

function dimensionsOf(context: Context, term: BufferTerm | ImageTerm): Value[] {
  const { builder } = context;
  if (term.kind === 'buffer')
    return [boundOf(term).count(builder), filled(U32, 4 * wordStrideOf(arrayType(term.type.item.ir, UNSIZED)))];
  const memory = term.bound ?? standInImage(term.declared.text, term.type.dimension, 'f32');
  return builder.parts(builder.convert(builder.extent(memory), 'u32'));
}

export function callStorageMethod(context: Context, term: BufferTerm | ImageTerm, args: readonly Term[]): Term {
  const { token } = context;
  if (token.text === 'Load') {
    checkCount(context, args, 1);
    const { type, read } =
      term.kind === 'buffer' ? elementAt(context, term, args[0]!) : storedTexelAt(context, term, args[0]!);
    return { kind: 'data', type, read };
  }
  if (token.text !== 'GetDimensions')
    refuse(`the method \`${token.text}\``, token, `${term.type.name} has Load, GetDimensions and brackets.`);
  const sizes = dimensionsOf(context, term);
  checkCount(context, args, sizes.length);
  sizes.forEach((value, index) => assign(context, args[index]!, { type: numeric('uint'), value }));
  return NO_TERM;
}

/** `counts` are the numbers of arguments that it may have. The one after the values gets the old value. */
const interlocked =
  (operation: AtomicOperation, ...counts: number[]): Intrinsic =>
  (context, args) => {
    checkCount(context, args, ...counts);
    const [place, ...rest] = args as [Term, ...Term[]];
    if (place.kind !== 'data' || !place.atomic || !isScalarType(place.type) || !/^u?int$/.test(place.type.name))
      refuse(
        `\`${context.token.text}\` on this ${place.type.name}`,
        context.token,
        'Give it an `int` or a `uint` in an `RWStructuredBuffer`.',
      );
    const type = place.type as Numeric;
    const count = operation === 'compareExchange' ? 2 : 1;
    const values = rest.slice(0, count).map((term) => convert(context, numericOf(context, term), type));
    const value = place.atomic(operation, values);
    if (rest[count]) assign(context, rest[count], { type, value });
    return NO_TERM;
  };

export const ATOMICS: Intrinsics = {
  InterlockedAdd: interlocked('add', 2, 3),
  InterlockedMin: interlocked('min', 2, 3),
  InterlockedMax: interlocked('max', 2, 3),
  InterlockedAnd: interlocked('and', 2, 3),
  InterlockedOr: interlocked('or', 2, 3),
  InterlockedXor: interlocked('xor', 2, 3),
  InterlockedExchange: interlocked('exchange', 3),
  InterlockedCompareStore: interlocked('compareExchange', 3),
  InterlockedCompareExchange: interlocked('compareExchange', 4),
};
