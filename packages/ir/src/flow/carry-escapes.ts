import { withOperands } from '../allocate.js';
import { InstructionMap } from '../instruction-map.js';
import { isStructured, type Block, type Value } from '../instructions.js';
import type { LocalVariable } from '../resources.js';
import { rewrite } from '../rewrite.js';

/** Stores in a local each value that is used after its block has ended. The result needs `initialiseLocals`. */
export function carryEscapes(body: Block): Block {
  const carriers = findEscapes(body);
  if (carriers.size === 0) return body;
  return rewrite(body, (instruction, rewriter, original) => {
    const operands = instruction.operands.map((operand, position) => {
      const carrier = carriers.get(original.operands[position]!);
      return carrier ? rewriter.load(carrier) : operand;
    });
    const kept = rewriter.keep(withOperands(instruction, operands));
    const carrier = carriers.get(original);
    if (carrier) rewriter.store(carrier, kept);
    return kept;
  });
}

function findEscapes(body: Block): Map<Value, LocalVariable> {
  const carriers = new Map<Value, LocalVariable>();
  const ended = new InstructionMap<string>();
  const visit = (block: Block): void => {
    for (const instruction of block) {
      for (const operand of instruction.operands) {
        const name = ended.get(operand);
        if (name !== undefined) carriers.set(operand, { space: 'local', name, type: operand.type });
      }
      if (isStructured(instruction)) instruction.blocks.forEach(visit);
    }
    for (const instruction of block) ended.set(instruction, instruction.name ?? 'carried');
  };
  visit(body);
  return carriers;
}
