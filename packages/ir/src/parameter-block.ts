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
import { Numbering, TupleMap } from './tuple-map.js';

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
export function foldFormula<T extends NonNullable<unknown>>(
  root: Formula,
  known: Map<Formula, T>,
  combine: (formula: Formula, operands: T[]) => T,
): T {
  const pending = [root];
  while (pending.length > 0) {
    const formula = pending[pending.length - 1]!;
    const results: T[] = [];
    const operands = formula.op === 'cell' || formula.op === 'constant' ? [] : formula.operands;
    for (const operand of operands) {
      const result = known.get(operand);
      if (result === undefined) break;
      results.push(result);
    }
    if (results.length < operands.length) pending.push(operands[results.length]!);
    else if (!known.has(pending.pop()!)) known.set(formula, combine(formula, results));
  }
  return known.get(root)!;
}

function stepOf(formula: Formula, operands: readonly number[]): PackingStep {
  if (formula.op === 'cell') return { op: 'cell', cell: formula.index };
  return formula.op === 'constant' ? formula : { op: formula.op, scalar: formula.scalar, operands };
}

/** The program that fills a block. Equal formulas share one step. */
export function packingProgramOf({ variable: { type }, slots }: ParameterBlock): PackingProgram {
  const steps: PackingStep[] = [];
  const writes: PackingWrite[] = [];
  const byFormula = new Map<Formula, number>();
  const byStructure = new TupleMap<number>();
  const symbols = new Numbering();

  function keyOf(formula: Formula, operands: readonly number[]): number[] {
    const op = symbols.of(formula.op);
    if (formula.op === 'cell') return [op, formula.index];
    return formula.op === 'constant' ? [op, symbols.of(formula.value)] : [op, symbols.of(formula.scalar), ...operands];
  }

  function addStep(formula: Formula, operands: number[]): number {
    const key = keyOf(formula, operands);
    return byStructure.get(key) ?? byStructure.add(key, steps.push(stepOf(formula, operands)) - 1);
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
