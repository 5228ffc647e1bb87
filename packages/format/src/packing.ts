import type { NumericScalar } from './parameters.js';
import {
  SCALAR_OPERATIONS,
  type Scalar,
  type ScalarFunction,
  type ScalarOperation,
  type ScalarOperationName,
} from './scalar-operations.js';

/** One step of a packing program. `operands` are the indices of earlier steps, and `scalar` is the type of the last. */
export type PackingStep =
  | { readonly op: 'cell'; readonly cell: number }
  | { readonly op: 'constant'; readonly value: number }
  | {
      readonly op: 'srgbToLinear' | ScalarOperationName;
      readonly scalar: Scalar;
      readonly operands: readonly number[];
    };

/** Stores the result of one step at a byte offset of the block. */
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

interface Operation {
  readonly result: number;
  readonly compute: ScalarFunction;
  /** There are always three, and the operation may use fewer. */
  readonly operands: readonly [number, number, number];
  /**
   * An integer that is undefined, such as a quotient by zero, is 0. Processors disagree on the bits of a NaN that they
   * compute, so a float becomes the one NaN that every host has.
   */
  readonly whenUndefined: number;
}

/** Checks a program once, and then runs it into the same bytes as often as is wanted. */
export class Packer {
  readonly #view: DataView<ArrayBuffer>;
  readonly #results: Float64Array;
  /** 1 for each step that has to run. Every call of an operation boxes its numbers, which makes garbage. */
  readonly #stale: Uint8Array;
  readonly #reads: { readonly result: number; readonly cell: number }[] = [];
  readonly #operations: Operation[] = [];
  readonly #writes: readonly PackingWrite[];

  /** A program may have been downloaded, so nothing that its type promises is taken on trust. */
  constructor(program: PackingProgram, cellCount: number) {
    if (!Array.isArray(program?.steps) || !Array.isArray(program.writes)) refuse('it lacks its steps or its writes');
    const { byteLength, steps, writes }: PackingProgram = program;
    if (!isWordOffset(byteLength, LARGEST_BLOCK)) refuse(`${JSON.stringify(byteLength)} is not the size of a block`);
    this.#view = new DataView(new ArrayBuffer(byteLength));
    this.#results = new Float64Array(steps.length);
    this.#stale = new Uint8Array(steps.length).fill(1);
    this.#writes = writes;
    for (const [result, step] of steps.entries()) this.#addStep(step, result, cellCount);
    for (const write of writes) {
      if (!own(SETTERS, write?.scalar) || !isWordOffset(write.offset, byteLength - 4))
        refuse(`${JSON.stringify(write)} is not a write to a block of ${byteLength} bytes`);
      checkIndex(write.step, steps.length);
    }
  }

  /** Runs only the steps that depend on a cell which has changed since the last time. */
  run(cells: ArrayLike<number>): ArrayBuffer {
    const results = this.#results;
    const view = this.#view;
    const stale = this.#stale;
    for (const { result, cell } of this.#reads) {
      if (!Object.is(results[result], cells[cell])) stale[result] = 1;
      results[result] = cells[cell]!;
    }
    for (const { result, compute, operands, whenUndefined } of this.#operations) {
      stale[result] ||= stale[operands[0]]! | stale[operands[1]]! | stale[operands[2]]!;
      if (!stale[result]) continue;
      const value = compute(results[operands[0]]!, results[operands[1]]!, results[operands[2]]!);
      results[result] = Number.isNaN(value) ? whenUndefined : value;
    }
    for (const { scalar, offset, step } of this.#writes)
      if (stale[step]) view[SETTERS[scalar]](offset, results[step]!, true);
    stale.fill(0);
    return view.buffer;
  }

  #addStep(step: PackingStep, result: number, cellCount: number): void {
    if (step?.op === 'cell') this.#reads.push({ result, cell: checkIndex(step.cell, cellCount) });
    else if (step?.op === 'constant')
      this.#results[result] = Number.isFinite(step.value) ? step.value : refuseStep(step);
    else {
      const compute = own(own(OPERATIONS, step?.op), step?.scalar);
      if (!compute || !Array.isArray(step.operands) || step.operands.length !== operandCount(step.op)) refuseStep(step);
      const [first = 0, second = first, third = first] = step.operands.map((operand) => checkIndex(operand, result));
      const whenUndefined = yieldsFloat(step.op, step.scalar) ? NaN : 0;
      this.#operations.push({ result, compute, operands: [first, second, third], whenUndefined });
    }
  }
}

export const runPackingProgram = (program: PackingProgram, cells: ArrayLike<number>): ArrayBuffer =>
  new Packer(program, cells.length).run(cells);

const operandCount = (op: string): number => (TERNARY.has(op) ? 3 : BINARY.has(op) ? 2 : 1);

const yieldsFloat = (op: string, scalar: Scalar): boolean =>
  scalar === 'f32' ? op !== 'toI32' && op !== 'toU32' : op === 'intBitsToFloat' || op === 'uintBitsToFloat';

const isWordOffset = (value: number, max: number): boolean =>
  Number.isInteger(value) && value >= 0 && value <= max && value % 4 === 0;

/** Every object inherits keys such as `constructor`, and `['add']` would pass for the key `add`. */
function own<T>(table: Readonly<Partial<Record<string, T>>> | undefined, key: unknown): T | undefined {
  return table && typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

function checkIndex(index: number, count: number): number {
  const isThere = Number.isInteger(index) && index >= 0 && index < count;
  return isThere ? index : refuse(`it reads entry ${JSON.stringify(index)} of ${count}`);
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
