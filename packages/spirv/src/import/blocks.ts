/** Uniform blocks of any layout. What std140 cannot describe is declared as plain rows of 16 bytes, and read by offset. */

import {
  alignmentOf,
  arithmeticOf,
  arrayType,
  F32,
  filled,
  I32,
  indexConstant,
  roundUp,
  scalarOf,
  sizeOf,
  times,
  U32,
  vectorType,
  type Builder,
  type Member,
  type StructType,
  type Type,
  type UniformBlock,
  type Value,
} from '@mordant/ir';
import { withSign } from '../read/images.js';
import { extentOf, laidOutType, structAt, type Layout } from '../read/layouts.js';
import type { Pointer } from '../read/pointers.js';
import { unsupported } from '../read/stream.js';
import { fromBits } from './narrow.js';
import { computedPointer, Location } from './pointers.js';

const ROW = 16;

/** No platform has a larger block. */
const MAX_BLOCK_BYTES = 2 ** 20;

/** One member of the emitted block. It has a `type` if it is exactly one member of the source. */
interface Span {
  readonly indices: readonly number[];
  readonly start: number;
  readonly end: number;
  readonly type?: Type;
}

/** `declare` is given the block's type, and completes it. The pointer has the members of the source. */
export function openBlock(layout: Layout, name: string, declare: (type: StructType) => UniformBlock): Pointer {
  if (extentOf(layout) > MAX_BLOCK_BYTES) unsupported(`a uniform block of more than ${MAX_BLOCK_BYTES} bytes`);
  const { members } = layout.type as StructType;
  const spans = spansOf(layout);
  const placed = spans.map(({ indices, start, end, type }): Required<Member> => {
    const isOfFloats = indices.every((index) => holdsFloats(layout.parts[index]!));
    const rows = (): Type => arrayType(vectorType(isOfFloats ? 'f32' : 'u32', 4), (end - start) / ROW);
    return { name: indices.map((index) => members[index]!.name).join('_'), type: type ?? rows(), offset: start };
  });
  const block = declare(structAt(name, placed)!);
  return computedPointer(layout.type, (_, __, index) => {
    const position = spans.findIndex(({ indices }) => indices.includes(index));
    const [{ start, type }, member, path] = [spans[position]!, layout.parts[index]!, [indexConstant(position)]];
    if (type) return new Location(block, path, member.type);
    return rawPointer((builder, row) => builder.load(block, [...path, row]), member, {
      fixed: member.offset - start,
      computed: undefined,
      step: ROW,
    });
  });
}

const holdsFloats = ({ type, parts, stride }: Layout): boolean =>
  parts.length > 0 ? parts.every(holdsFloats) : type === F32 && stride === 4;

function spansOf({ parts }: Layout): Span[] {
  const spans: Span[] = [];
  for (const [index, member] of [...parts.entries()].toSorted(([, a], [, b]) => a.offset - b.offset)) {
    const { offset } = member;
    const type = laidOutType(member);
    let span: Span =
      type && offset % alignmentOf(type) === 0
        ? { indices: [index], start: offset, end: offset + sizeOf(type), type }
        : asRows([index], offset, offset + extentOf(member));
    for (let last = spans.at(-1); last && last.end > span.start; last = spans.at(-1)) {
      spans.pop();
      span = asRows([...last.indices, ...span.indices], Math.min(last.start, span.start), Math.max(last.end, span.end));
    }
    spans.push(span);
  }
  return spans;
}

const asRows = (indices: readonly number[], start: number, end: number): Span => ({
  indices,
  start: start - (start % ROW),
  end: roundUp(end, ROW),
});

/** An offset in bytes. The computed part is a multiple of `step`. */
interface Offset {
  readonly fixed: number;
  readonly computed: Value | undefined;
  readonly step: number;
}

type LoadRow = (builder: Builder, row: Value) => Value;

function rawPointer(loadRow: LoadRow, layout: Layout, offset: Offset): Pointer {
  const { type, parts, stride } = layout;
  const part = (builder: Builder, index: Value, position: number): Pointer => {
    if (type.kind === 'struct')
      return rawPointer(loadRow, parts[position]!, { ...offset, fixed: offset.fixed + parts[position]!.offset });
    if (index.op === 'constant')
      return rawPointer(loadRow, parts[0]!, { ...offset, fixed: offset.fixed + position * stride });
    const distance = builder.apply('mul', withSign(builder, index, 'i32'), filled(I32, stride));
    const computed = offset.computed ? builder.apply('add', offset.computed, distance) : distance;
    return rawPointer(loadRow, parts[0]!, { ...offset, computed, step: stride % ROW === 0 ? offset.step : 1 });
  };
  return computedPointer(
    type,
    part,
    parts.length === 0 ? (builder) => loadScalar(builder, loadRow, offset, layout) : undefined,
  );
}

function loadScalar(
  builder: Builder,
  loadRow: LoadRow,
  { fixed, computed, step }: Offset,
  { type, stride }: Layout,
): Value {
  const bytes = computed ? builder.apply('add', computed, filled(I32, fixed)) : filled(I32, fixed);
  const [row, word] = times(2, (half) => builder.apply('shiftRight', bytes, filled(I32, half === 0 ? 4 : 2)));
  const loaded = loadRow(builder, row!);
  const bits =
    step === ROW
      ? builder.extract(loaded, Math.floor((fixed % ROW) / 4))
      : builder.pick(loaded, builder.apply('bitAnd', word!, filled(I32, 3)));
  if (stride < 4) {
    const apply = arithmeticOf(builder);
    const byte = step === ROW ? filled(U32, fixed % 4) : apply('bitAnd', builder.convert(bytes, 'u32'), 3);
    return fromBits(builder, apply('shiftRight', bits, apply('mul', byte, 8)), type, 8 * stride);
  }
  const scalar = scalarOf(type);
  return scalar === 'f32' && bits.type !== type
    ? builder.apply('uintBitsToFloat', bits)
    : withSign(builder, bits, scalar);
}
