/** The material's block, with each slot as an expression of the declared parameters. */

import type {
  NumericScalar,
  PackingProgram,
  PackingStep,
  PackingWrite,
  Scalar,
  ScalarOperationName,
} from '@mordant/runtime';
import { offsetOfPart, scalarLayout, sizeOf } from './layout.js';
import type { Range } from './ranges.js';
import type { UniformBlock } from './resources.js';

/** One number that the host supplies. */
export interface Cell {
  readonly op: 'cell';
  /** Its place among the shader's flattened parameter values. */
  readonly index: number;
  /** The path of its parameter, such as `dye.regions[0].gamma`. */
  readonly name: string;
  readonly isToggle: boolean;
}

export type Formula =
  | Cell
  | { readonly op: 'constant'; readonly value: number }
  | {
      readonly op: 'srgbToLinear' | ScalarOperationName;
      readonly scalar: Scalar;
      readonly operands: readonly Formula[];
    };

export interface Slot {
  readonly formula: Formula;
  /** What follows from the declarations. The packer refuses values that would break it. */
  readonly range: Range;
}

export interface ParameterBlock {
  readonly variable: UniformBlock;
  /** For each member, its flattened components. */
  readonly slots: readonly (readonly Slot[])[];
}

/** Computes something of a formula from the same of its operands, once for each. Formulas can be too deep to recurse. */
export function foldFormula<T>(
  root: Formula,
  known: Map<Formula, T>,
  combine: (formula: Formula, operands: T[]) => T,
): T {
  const pending = [root];
  for (let formula = pending.at(-1); formula; formula = pending.at(-1)) {
    const operands = 'operands' in formula ? formula.operands : [];
    const unknown = operands.find((operand) => !known.has(operand));
    if (unknown) pending.push(unknown);
    else if (!known.has(pending.pop()!))
      known.set(
        formula,
        combine(
          formula,
          operands.map((operand) => known.get(operand)!),
        ),
      );
  }
  return known.get(root)!;
}

/** The program that fills a block. Equal formulas share one step. */
export function packingProgramOf({ variable: { type }, slots }: ParameterBlock): PackingProgram {
  const steps: PackingStep[] = [];
  const writes: PackingWrite[] = [];
  const byFormula = new Map<Formula, number>();
  const byText = new Map<string, number>();

  function addStep(formula: Formula, operands: number[]): number {
    const text =
      formula.op === 'cell'
        ? `#${formula.index}`
        : formula.op === 'constant'
          ? `=${formula.value}`
          : `${formula.op} ${formula.scalar} ${operands.join()}`;
    if (!byText.has(text)) {
      byText.set(text, steps.length);
      steps.push(
        formula.op === 'cell'
          ? { op: 'cell', cell: formula.index }
          : formula.op === 'constant'
            ? formula
            : { op: formula.op, scalar: formula.scalar, operands },
      );
    }
    return byText.get(text)!;
  }

  type.members.forEach((member, position) => {
    scalarLayout(member.type, offsetOfPart(type, position)).forEach(({ offset, scalar }, component) => {
      writes.push({
        offset,
        scalar: scalar as NumericScalar,
        step: foldFormula(slots[position]![component]!.formula, byFormula, addStep),
      });
    });
  });
  return { byteLength: sizeOf(type), steps, writes };
}
