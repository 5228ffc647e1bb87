import {
  arithmeticOf,
  constant,
  filled,
  indexedBy,
  indicesBelow,
  isFilledWith,
  isWithin,
  partCount,
  pathOf,
  Ranges,
  revise,
  rewrite,
  sameItems,
  textureOperands,
  typeAtPath,
  U32,
  UNSIZED,
  type Block,
  type Builder,
  type Instruction,
  type Range,
  type RangeOfLoad,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Value,
  type Write,
} from '@mordant/ir';
import { defineOperation } from './definitions.js';

/**
 * Defines the edge cases on which targets disagree. An index, texel or layer that is out of range is clamped, a write
 * outside a kernel's memory is dropped, and built-ins follow `DEFINITIONS`. Nothing is added where range analysis shows
 * that the case cannot happen.
 */
export function defineEdges(body: Block, rangeOfLoad: RangeOfLoad): Block {
  let ranges: Ranges | undefined;
  const rangeOf = (value: Value): Range => (ranges ??= new Ranges(body, rangeOfLoad)).of(value);
  return rewrite(body, (instruction, rewriter, original) => {
    const rangeAt = (position: number): Range => rangeOf(original.operands[position]!);
    const { operands } = instruction;
    const withOperands = (changed: Value[]): Instruction =>
      rewriter.emit(sameItems(changed, operands) ? instruction : revise(instruction, { operands: changed }));
    const clamped = (position: number, indexed: Type): Value => {
      const index = operands[position]!;
      const last = partCount(indexed) - 1;
      if (index.op === 'constant' || last < 0 || isWithin(rangeAt(position), [0, last])) return index;
      return rewriter.apply('clamp', index, filled(index.type, 0), filled(index.type, last));
    };

    if (instruction.op === 'pick') return withOperands([operands[0]!, clamped(1, operands[0]!.type)]);
    if (instruction.op === 'write') return writeWithin(rewriter, instruction, rangeAt);
    const root = operands.length > 0 ? indexedBy(instruction) : undefined;
    if (root) {
      const { type, path } = root;
      const indices = path.map((_, depth) => clamped(depth, typeAtPath(type, path.slice(0, depth))));
      return withOperands([...indices, ...operands.slice(path.length)]);
    }
    if (instruction.op === 'texture' && instruction.mode === 'fetch') return fetchWithin(rewriter, instruction);
    const defined = instruction.op === 'apply' && defineOperation(rewriter, instruction, original.operands, rangeOf);
    return defined || rewriter.keep(instruction);
  });
}

/** A foreign shader reads zeros outside a texture, as WebGL guarantees. */
function fetchWithin(builder: Builder, fetch: TextureRead): Value {
  const { texture, offset, origins } = fetch;
  const { coordinates, level } = textureOperands(fetch) as Required<TextureOperands>;
  const { layer } = textureOperands(fetch);
  const { type } = coordinates;
  const apply = arithmeticOf(builder);
  const wanted = offset ? apply('add', coordinates, constant(type, offset)) : coordinates;
  const size = builder.readTexture({ mode: 'size', texture, sampler: undefined, offset: undefined }, [level]);
  const within = (place: Value, axes: readonly number[]): Value => {
    const last = apply('sub', builder.swizzle(size, axes), 1);
    return apply('max', apply('min', place, last), 0);
  };
  const inside = within(wanted, indicesBelow(partCount(type)));
  // Every array has a first layer.
  const ownLayer = layer && (isFilledWith(layer, 0) ? layer : within(layer, [2]));
  const operands = ownLayer ? [inside, ownLayer, level] : [inside, level];
  const texel = builder.emit(revise(fetch, { operands, offset: undefined }));
  if (origins[0]?.owner.kind !== 'foreign') return texel;
  const hasTexel = apply('all', apply('eq', inside, wanted));
  const exists = layer && ownLayer ? apply('and', hasTexel, apply('eq', ownLayer, layer)) : hasTexel;
  return apply('select', builder.splat(exists, 4), texel, 0);
}

/** A dispatch rounds up to whole workgroups. Clamping would let the extra invocations overwrite the last element. */
function writeWithin(builder: Builder, write: Write, rangeAt: (position: number) => Range): void {
  const { memory } = write;
  const path = pathOf(write);
  const below = (index: Value, limit: Value): Value => builder.apply('lt', builder.convert(index, 'u32'), limit);
  const hasTexel = (size: Value): Value => {
    const limit = builder.apply('toU32', size);
    return builder.apply('all', below(path.length > 1 ? builder.construct(size.type, path) : path[0]!, limit));
  };
  const tests =
    memory.space === 'image'
      ? [hasTexel(builder.extent(memory))]
      : path.flatMap((index, depth) => {
          const count = partCount(typeAtPath(memory.type, path.slice(0, depth)));
          return count === UNSIZED || index.op === 'constant' || isWithin(rangeAt(depth), [0, count - 1])
            ? []
            : below(index, filled(U32, count));
        });
  if (tests.length === 0) builder.emit(write);
  else
    builder.branch(
      tests.reduce((a, b) => builder.apply('and', a, b)),
      [write],
    );
}
