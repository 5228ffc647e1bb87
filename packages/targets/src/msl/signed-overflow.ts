import { filled, mapBodies, Ranges, rewrite, scalarOf, type BuiltinName, type Module } from '@mordant/ir';

const CAN_OVERFLOW = new Set<BuiltinName>(['add', 'sub', 'mul', 'neg', 'shiftLeft']);

/** Signed integers wrap on the other targets, but in C++ overflow is undefined. So what may overflow is done unsigned. */
export function wrapSignedOverflow(module: Module): Module {
  return mapBodies(module, (body) => {
    let ranges: Ranges | undefined;
    return rewrite(body, (instruction, rewriter, original) => {
      if (original.op !== 'apply' || scalarOf(original.type) !== 'i32' || !CAN_OVERFLOW.has(original.builtin))
        return rewriter.keep(instruction);
      if ((ranges ??= new Ranges(body)).cannotOverflow(original)) return rewriter.keep(instruction);
      const unsigned = instruction.operands.map((operand) => rewriter.apply('toU32', operand));
      const wrapped =
        original.builtin === 'neg'
          ? rewriter.apply('sub', filled(unsigned[0]!.type, 0), ...unsigned)
          : rewriter.apply(original.builtin, ...unsigned);
      return rewriter.apply('toI32', wrapped);
    });
  });
}
