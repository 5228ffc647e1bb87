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

/** Far above any platform's limit. It only keeps a corrupt size from being allocated. */
const LARGEST_BLOCK = 2 ** 24;

const SETTERS = { f32: 'setFloat32', i32: 'setInt32', u32: 'setUint32' } as const;

const OPERATIONS: Readonly<Record<string, ScalarOperation>> = {
  ...SCALAR_OPERATIONS,
  srgbToLinear: { f32: (encoded) => Math.fround(srgbToLinear(encoded)) },
};

// prettier-ignore
const BINARY: ReadonlySet<string> = new Set<ScalarOperationName>([
  'add', 'sub', 'mul', 'div', 'rem', 'mod', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'and', 'or',
  'bitAnd', 'bitOr', 'bitXor', 'shiftLeft', 'shiftRight', 'atan2', 'pow', 'min', 'max', 'step',
]);
const TERNARY: ReadonlySet<string> = new Set<ScalarOperationName>(['select', 'clamp', 'mix', 'smoothstep']);

/** A program may have been downloaded, so nothing that its type promises is taken on trust. */
export function runPackingProgram(program: PackingProgram, cells: readonly number[]): ArrayBuffer {
  if (!Array.isArray(program?.steps) || !Array.isArray(program.writes)) refuse('it lacks its steps or its writes');
  const { byteLength, steps, writes }: PackingProgram = program;
  if (!isWordOffset(byteLength, LARGEST_BLOCK)) refuse(`${JSON.stringify(byteLength)} is not the size of a block`);
  const results: number[] = [];
  for (const step of steps) results.push(runStep(step, cells, results));
  const view = new DataView(new ArrayBuffer(byteLength));
  for (const write of writes) runWrite(write, results, view);
  return view.buffer;
}

function runStep(step: PackingStep, cells: readonly number[], results: readonly number[]): number {
  if (step?.op === 'cell') return read(cells, step.cell);
  if (step?.op === 'constant') return Number.isFinite(step.value) ? step.value : refuseStep(step);
  const operation = own(own(OPERATIONS, step?.op), step?.scalar);
  if (!operation || !Array.isArray(step.operands) || step.operands.length !== operandCount(step.op)) refuseStep(step);
  const [first, second, third] = step.operands.map((operand) => read(results, operand));
  const result = operation(first!, second!, third!);
  if (!Number.isNaN(result)) return result;
  // An integer that is undefined, such as a quotient by zero, is 0. Processors disagree on the bits of a NaN that they
  // compute, so a float becomes the one NaN that every host has.
  return yieldsFloat(step.op, step.scalar) ? NaN : 0;
}

function runWrite(write: PackingWrite, results: readonly number[], view: DataView): void {
  const setter = own(SETTERS, write?.scalar);
  if (!setter || !isWordOffset(write.offset, view.byteLength - 4))
    refuse(`${JSON.stringify(write)} is not a write to a block of ${view.byteLength} bytes`);
  view[setter](write.offset, read(results, write.step), true);
}

const operandCount = (op: string): number => (TERNARY.has(op) ? 3 : BINARY.has(op) ? 2 : 1);

const yieldsFloat = (op: string, scalar: Scalar): boolean =>
  scalar === 'f32' ? op !== 'toI32' && op !== 'toU32' : op === 'intBitsToFloat' || op === 'uintBitsToFloat';

const isWordOffset = (value: number, max: number): boolean =>
  Number.isInteger(value) && value >= 0 && value <= max && value % 4 === 0;

/** Every object inherits keys such as `constructor`, and `['add']` would pass for the key `add`. */
function own<T>(table: Readonly<Partial<Record<string, T>>> | undefined, key: unknown): T | undefined {
  return table && typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

function read(values: readonly number[], index: number): number {
  const value = Number.isInteger(index) ? values[index] : undefined;
  return value ?? refuse(`it reads entry ${JSON.stringify(index)} of ${values.length}`);
}

function refuseStep(step: unknown): never {
  refuse(`${JSON.stringify(step)} is not a step`);
}

function refuse(reason: string): never {
  throw new Error(`The packing program is corrupt: ${reason}.`);
}

/** IEC 61966-2-1. */
export function srgbToLinear(encoded: number): number {
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}
