import { expandBuiltin, findOverload, NUMBER_MATH } from './builtins/table.js';
import type { Constant, Instruction, Value } from './instructions.js';
import { componentCount, componentsOfPart, concatMap, I32, partCount, partType, times, type Type } from './types.js';

export const constant = (type: Type, components: readonly number[]): Constant => ({ op: 'constant', type, components });

/** A constant with the same number in every component. */
export const filled = (type: Type, value: number): Constant =>
  constant(
    type,
    times(componentCount(type), () => value),
  );

export const indexConstant = (index: number): Constant => constant(I32, [index]);

export const isConstant = (value: Value): value is Constant => value.op === 'constant';

export function isFilledWith(value: Value, number: number): boolean {
  if (value.op !== 'constant') return false;
  for (const component of value.components) if (component !== number) return false;
  return true;
}

export function partOfConstant({ type, components }: Constant, index: number): Constant {
  return constant(partType(type, index), componentsOfPart(type, index, components));
}

export const partsOfConstant = (whole: Constant): Constant[] =>
  times(partCount(whole.type), (index) => partOfConstant(whole, index));

/**
 * Constant folding of one instruction. It gives nothing when the result is undefined or not finite: WGSL cannot spell
 * such a constant, and the instruction may still prove to be dead code.
 */
export function foldInstruction(instruction: Instruction): Constant | undefined {
  const { operands, type } = instruction;
  if (!operands.every(isConstant)) return undefined;
  switch (instruction.op) {
    case 'apply': {
      const overload = findOverload(instruction.builtin, operands)!;
      const inputs = operands.map((operand) => operand.components);
      const components = expandBuiltin(NUMBER_MATH, instruction.builtin, overload, inputs);
      return components.every(Number.isFinite) ? constant(type, components) : undefined;
    }
    case 'construct':
      return constant(
        type,
        concatMap(operands, (operand) => operand.components),
      );
    case 'extract':
      return partOfConstant(operands[0]!, instruction.index);
    case 'swizzle':
      return constant(
        type,
        instruction.components.map((index) => operands[0]!.components[index]!),
      );
    case 'pick': {
      const index = operands[1]!.components[0]!;
      return index >= 0 && index < partCount(operands[0]!.type) ? partOfConstant(operands[0]!, index) : undefined;
    }
    default:
      return undefined;
  }
}
