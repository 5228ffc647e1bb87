/** Terms that come out the same however a value was packed, and whether the host or the GPU computed it. */

import { BUILTINS, componentCount, printFloat, scalarOf, times, type Formula, type Instruction } from '@mordant/ir';
import { COMMUTATIVE } from '@mordant/passes';
import { term, type Term } from './terms.js';

export const numberTerm = (value: number): Term => ({
  ...term(`number ${Object.is(value, -0) ? '-0' : value}`),
  text: printFloat(value),
});

export const vectorTerm = (components: readonly Term[]): Term =>
  components.length === 1
    ? components[0]!
    : { ...term('vector'), parts: [...components], hash: components[0]?.hash ?? 0 };

export function componentsOf(vector: Term, count: number): readonly Term[] {
  if (count === 1) return [vector];
  return vector.label === 'vector' ? vector.parts : times(count, (index) => term(`.${index}`, vector));
}

/** The term of an instruction that only moves components, or tests a bool that was stored as a number. */
export function rearrange(instruction: Instruction, parts: readonly Term[]): Term | undefined {
  const ofOperand = (position: number): readonly Term[] =>
    componentsOf(parts[position]!, componentCount(instruction.operands[position]!.type));
  if (instruction.op === 'swizzle') return vectorTerm(instruction.components.map((index) => ofOperand(0)[index]!));
  if (instruction.op === 'extract' && instruction.operands[0]!.type.kind === 'vector')
    return ofOperand(0)[instruction.index];
  if (instruction.op === 'construct' && instruction.type.kind === 'vector')
    return vectorTerm(parts.flatMap((_, position) => ofOperand(position)));
  const testsStoredBool =
    instruction.op === 'apply' &&
    instruction.builtin === 'ne' &&
    parts[0]!.label.endsWith(' bool') &&
    parts[1]!.label === 'number 0';
  return testsStoredBool ? parts[0] : undefined;
}

/** A step of the packing program has the label that the same operation on a scalar has in a shader. */
export function formulaTerm(formula: Formula, operands: Term[]): Term {
  if (formula.op === 'constant') return numberTerm(formula.value);
  if (formula.op === 'cell')
    return { ...term(`cell ${formula.index}`), text: formula.name, isToggle: formula.isToggle };
  if (formula.op === 'srgbToLinear') return term(formula.op, ...operands);
  const { result } = BUILTINS[formula.op].overloads.find(
    ({ parameters }) => scalarOf(parameters.at(-1)!) === formula.scalar,
  )!;
  return term(
    `${formula.op} ${result.name}`,
    ...(COMMUTATIVE.has(formula.op) ? operands.toSorted((a, b) => a.hash - b.hash) : operands),
  );
}
