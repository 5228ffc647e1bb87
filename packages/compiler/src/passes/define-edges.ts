import {
  filled,
  isWithin,
  partCount,
  pathOf,
  Ranges,
  revise,
  rewrite,
  sameItems,
  scalarOf,
  typeAtPath,
  type Block,
  type Builder,
  type Instruction,
  type Range,
  type RangeOfLoad,
  type Type,
  type Value,
} from '@mordant/ir';

/** Past this `tanh` rounds to 1. GPUs compute it from exponentials, which overflow into NaN further out. */
const TANH_LIMIT = 10;

/**
 * Gives one meaning to the operands on which targets disagree: an index out of range is clamped, a shift count is taken
 * modulo 32, `tanh` saturates, and a signed remainder is computed by division.
 * Where ranges show that it cannot happen, nothing is added.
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
      if (index.op === 'constant' || isWithin(rangeAt(position), [0, last])) return index;
      return rewriter.apply('clamp', index, filled(index.type, 0), filled(index.type, last));
    };

    if (instruction.op === 'pick') return withOperands([operands[0]!, clamped(1, operands[0]!.type)]);
    if (instruction.op === 'load' || instruction.op === 'store') {
      const path = pathOf(instruction);
      const indices = path.map((_, depth) =>
        clamped(depth, typeAtPath(instruction.variable.type, path.slice(0, depth))),
      );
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

function floored(builder: Builder, remainder: Value, divisor: Value): Value {
  const zero = filled(remainder.type, 0);
  const signsDiffer = builder.apply('lt', builder.apply('bitXor', remainder, divisor), zero);
  const isShort = builder.apply('and', builder.apply('ne', remainder, zero), signsDiffer);
  return builder.apply('select', isShort, builder.apply('add', remainder, divisor), remainder);
}
