import type { NumericScalar } from './parameters.js';

/** One step of a packing program. `operand` is the index of an earlier step. */
export type PackingStep =
  { readonly op: 'cell'; readonly cell: number } | { readonly op: 'srgbToLinear'; readonly operand: number };

export interface PackingWrite {
  readonly offset: number;
  readonly scalar: NumericScalar;
  readonly step: number;
}

/**
 * Gives each slot of a material's uniform block as an expression of the parameters' cells. It is data, not code, so
 * an app can fill the block of a bundle that was built after the app was.
 */
export interface PackingProgram {
  readonly byteLength: number;
  readonly steps: readonly PackingStep[];
  readonly writes: readonly PackingWrite[];
}

const SETTERS = { f32: 'setFloat32', i32: 'setInt32', u32: 'setUint32' } as const;

export function runPackingProgram(program: PackingProgram, cells: readonly number[]): ArrayBuffer {
  const results: number[] = [];
  for (const step of program.steps) results.push(runStep(step, cells, results));
  const view = new DataView(new ArrayBuffer(program.byteLength));
  for (const { offset, scalar, step } of program.writes) view[SETTERS[scalar]](offset, read(results, step), true);
  return view.buffer;
}

function runStep(step: PackingStep, cells: readonly number[], results: readonly number[]): number {
  switch (step.op) {
    case 'cell':
      return read(cells, step.cell);
    case 'srgbToLinear':
      return srgbToLinear(read(results, step.operand));
    default:
      throw new Error(`The packing program is corrupt: ${JSON.stringify(step)} is not a step.`);
  }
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
