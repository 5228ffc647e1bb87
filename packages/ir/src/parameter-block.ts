/** The material's block, with each slot as an expression of the declared parameters. */

import type {
  NumericScalar,
  PackingProgram,
  PackingStep,
  PackingWrite,
  Scalar,
  ScalarOperationName,
} from '@mordant/format';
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
  /** The range that the declarations imply. The packer refuses values outside it. */
  readonly range: Range;
}

export interface ParameterBlock {
  readonly variable: UniformBlock;
  /** For each member, its flattened components. */
  readonly slots: readonly (readonly Slot[])[];
}

const NO_OPERANDS: readonly Formula[] = [];

/** Folds a formula bottom-up, visiting each node once. It uses no recursion, since formulas can be very deep. */
export function foldFormula<T extends NonNullable<unknown>>(
  root: Formula,
  known: Map<Formula, T>,
  combine: (formula: Formula, operands: T[]) => T,
): T {
  const resultOf = (formula: Formula): T | undefined => known.get(formula);
  const pending = known.has(root) ? [] : [root];
  while (pending.length > 0) {
    const formula = pending[pending.length - 1]!;
    const operands = formula.op === 'cell' || formula.op === 'constant' ? NO_OPERANDS : formula.operands;
    const results = operands.map(resultOf);
    const unknown = results.indexOf(undefined);
    if (unknown >= 0) pending.push(operands[unknown]!);
    else if (!known.has(pending.pop()!)) known.set(formula, combine(formula, results as T[]));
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
    const step = byStructure.intern(keyOf(formula, operands), steps.length);
    if (step === steps.length) steps.push(stepOf(formula, operands));
    return step;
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
