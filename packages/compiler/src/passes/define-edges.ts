import {
  filled,
  indexedBy,
  isWithin,
  partCount,
  pathOf,
  Ranges,
  revise,
  rewrite,
  sameItems,
  scalarOf,
  typeAtPath,
  U32,
  UNSIZED,
  type Block,
  type Builder,
  type Instruction,
  type Range,
  type RangeOfLoad,
  type Type,
  type Value,
  type Write,
} from '@mordant/ir';

/** Past this `tanh` rounds to 1. GPUs compute it from exponentials, which overflow into NaN further out. */
const TANH_LIMIT = 10;

/**
 * Gives one meaning to the operands on which targets disagree: an index out of range is clamped, a shift count is taken
 * modulo 32, `tanh` saturates, and a signed remainder is computed by division.
 * A write outside a kernel's memory is dropped. Where ranges show that it cannot happen, nothing is added.
 */
export function defineEdges(body: Block, rangeOfLoad: RangeOfLoad): Block {
  let ranges: Ranges | undefined;
  return rewrite(body, (instruction, rewriter, original) => {
    const rangeAt = (position: number): Range =>
      (ranges ??= new Ranges(body, rangeOfLoad)).of(original.operands[position]!);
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
    if (instruction.op !== 'apply') return rewriter.keep(instruction);
    const { builtin, type } = instruction;
    const [a, b] = operands as readonly [Value, Value];
    if ((builtin === 'shiftLeft' || builtin === 'shiftRight') && !isWithin(rangeAt(1), [0, 31])) {
      return withOperands([a, rewriter.apply('bitAnd', b, filled(type, 31))]);
    }
    if (builtin === 'tanh' && !isWithin(rangeAt(0), [-TANH_LIMIT, TANH_LIMIT])) {
      return withOperands([rewriter.apply('clamp', a, filled(type, -TANH_LIMIT), filled(type, TANH_LIMIT))]);
    }
    if ((builtin !== 'rem' && builtin !== 'mod') || scalarOf(type) !== 'i32') return rewriter.emit(instruction);
    if (rangeAt(0)[0] >= 0 && rangeAt(1)[0] >= 0)
      return builtin === 'rem' ? rewriter.emit(instruction) : rewriter.apply('rem', a, b);
    const remainder = rewriter.apply('sub', a, rewriter.apply('mul', b, rewriter.apply('div', a, b)));
    return builtin === 'rem' ? remainder : floored(rewriter, remainder, b);
  });
}

/** Workgroups come whole, so most dispatches have invocations past the end. Clamping would let them spoil the last element. */
function writeWithin(builder: Builder, write: Write, rangeAt: (position: number) => Range): void {
  const { memory } = write;
  const path = pathOf(write);
  const below = (index: Value, limit: Value): Value =>
    builder.apply('lt', scalarOf(index.type) === 'u32' ? index : builder.apply('toU32', index), limit);
  const tests =
    memory.space === 'image'
      ? [builder.apply('all', below(path[0]!, builder.apply('toU32', builder.extent(memory))))]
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

function floored(builder: Builder, remainder: Value, divisor: Value): Value {
  const zero = filled(remainder.type, 0);
  const signsDiffer = builder.apply('lt', builder.apply('bitXor', remainder, divisor), zero);
  const isShort = builder.apply('and', builder.apply('ne', remainder, zero), signsDiffer);
  return builder.apply('select', isShort, builder.apply('add', remainder, divisor), remainder);
}
