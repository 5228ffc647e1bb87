import {
  contains,
  filled,
  mapBodies,
  Ranges,
  rewrite,
  scalarOf,
  type Apply,
  type BuiltinName,
  type Instruction,
  type Module,
} from '@mordant/ir';

const CAN_OVERFLOW = new Set<BuiltinName>(['add', 'sub', 'mul', 'neg', 'shiftLeft']);

const isSignedArithmetic = (instruction: Instruction): instruction is Apply =>
  instruction.op === 'apply' && scalarOf(instruction.type) === 'i32' && CAN_OVERFLOW.has(instruction.builtin);

/** Signed integers wrap on the other targets, but in C++ overflow is undefined. So what may overflow is done unsigned. */
export function wrapSignedOverflow(module: Module): Module {
  return mapBodies(module, (body) => {
    if (!contains(body, isSignedArithmetic)) return body;
    const ranges = new Ranges(body);
    return rewrite(body, (instruction, rewriter, original) => {
      if (!isSignedArithmetic(original) || ranges.cannotOverflow(original)) return rewriter.keep(instruction);
      const unsigned = instruction.operands.map((operand) => rewriter.apply('toU32', operand));
      const wrapped =
        original.builtin === 'neg'
          ? rewriter.apply('sub', filled(unsigned[0]!.type, 0), ...unsigned)
          : rewriter.apply(original.builtin, ...unsigned);
      return rewriter.apply('toI32', wrapped);
    });
  });
}
