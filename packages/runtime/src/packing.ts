import type { NumericScalar } from './parameters.js';
import { SCALAR_OPERATIONS, type Scalar, type ScalarOperation, type ScalarOperationName } from './scalar-operations.js';

/** One step of a packing program. `operands` are the indices of earlier steps, and `scalar` is the type of the last. */
export type PackingStep =
  | { readonly op: 'cell'; readonly cell: number }
  | { readonly op: 'constant'; readonly value: number }
  | {
      readonly op: 'srgbToLinear' | ScalarOperationName;
      readonly scalar: Scalar;
      readonly operands: readonly number[];
    };

export interface PackingWrite {
  readonly offset: number;
  readonly scalar: NumericScalar;
  readonly step: number;
}

/**
 * Gives each slot of a material's uniform block as an expression of the parameters' cells. It is data, not code, so
 * an app can fill the block of a bundle that was built after the app was. It has no branches: every step runs, also
 * one whose result the shader would never have used.
 */
export interface PackingProgram {
  readonly byteLength: number;
  readonly steps: readonly PackingStep[];
  readonly writes: readonly PackingWrite[];
}

const SETTERS = { f32: 'setFloat32', i32: 'setInt32', u32: 'setUint32' } as const;

const OPERATIONS: Readonly<Record<string, ScalarOperation>> = {
  ...SCALAR_OPERATIONS,
  srgbToLinear: { f32: (encoded) => Math.fround(srgbToLinear(encoded)) },
};

export function runPackingProgram(program: PackingProgram, cells: readonly number[]): ArrayBuffer {
  const results: number[] = [];
  for (const step of program.steps) results.push(runStep(step, cells, results));
  const view = new DataView(new ArrayBuffer(program.byteLength));
  for (const { offset, scalar, step } of program.writes) view[SETTERS[scalar]](offset, read(results, step), true);
  return view.buffer;
}

function runStep(step: PackingStep, cells: readonly number[], results: readonly number[]): number {
  if (step.op === 'cell') return read(cells, step.cell);
  if (step.op === 'constant') return step.value;
  const operation = OPERATIONS[step.op]?.[step.scalar];
  if (!operation) throw new Error(`The packing program is corrupt: ${JSON.stringify(step)} is not a step.`);
  const [first, second, third] = step.operands.map((operand) => read(results, operand));
  const result = operation(first!, second!, third!);
  // An integer that is undefined, such as a quotient by zero, is 0. A float may be NaN or infinite.
  const isInteger = step.scalar !== 'f32' || step.op === 'toI32' || step.op === 'toU32';
  return isInteger && step.op !== 'intBitsToFloat' && step.op !== 'uintBitsToFloat' && Number.isNaN(result)
    ? 0
    : result;
}

function read(values: readonly number[], index: number): number {
  const value = values[index];
  if (value === undefined)
    throw new Error(`The packing program is corrupt: it reads entry ${index} of ${values.length}.`);
  return value;
}

/** IEC 61966-2-1. */
export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}
