import { revise, rewriteModule, type Instruction, type Module } from '@mordant/ir';

/** A foreign `mediump` only allows half precision, and most desktop GPUs ignore it. A type such as `half` would demand it. */
export const dropMediump = (module: Module): Module =>
  rewriteModule(module, (instruction, rewriter) =>
    rewriter.keep(instruction.relaxed ? revise<Instruction>(instruction, { relaxed: false }) : instruction),
  );
