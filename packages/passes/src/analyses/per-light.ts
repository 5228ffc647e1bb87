import {
  contains,
  isStructured,
  touchesLight,
  type Block,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';

/**
 * The instructions that a host must run for each light: those that depend on it, by their operands, a local or a branch.
 * A loop that holds one is there whole, since its other values differ in each iteration and cannot be carried.
 */
export function perLightIn(body: Block): ReadonlySet<Value> {
  const found = new Set<Value>();
  if (!contains(body, touchesLight)) return found;
  const locals = new Set<Variable>();
  const depends = (instruction: Instruction): boolean =>
    touchesLight(instruction) ||
    instruction.operands.some((operand) => found.has(operand)) ||
    ((instruction.op === 'load' || instruction.op === 'store') && locals.has(instruction.variable)) ||
    (instruction.op === 'loop' && contains([instruction], (inner) => found.has(inner)));

  function visit(block: Block, isInside: boolean): void {
    for (const instruction of block) {
      const isPerLight = isInside || depends(instruction);
      if (isPerLight) found.add(instruction);
      if (isPerLight && instruction.op === 'store' && instruction.variable.space === 'local')
        locals.add(instruction.variable);
      if (isStructured(instruction)) for (const inner of instruction.blocks) visit(inner, isPerLight);
    }
  }

  for (let size = -1; size < found.size;) {
    size = found.size;
    visit(body, false);
  }
  return found;
}
