/**
 * Every instruction is allocated here, with the fields of all kinds. With one object shape, the JavaScript engine reads
 * `op` and `operands` without a lookup, in the loops that take most of a build's time. So copy an instruction with
 * `revise`, never by spreading.
 */

import type { Instruction, Origin, Value } from './instructions.js';
import type { Type } from './types.js';

type KeysOf<T> = T extends unknown ? keyof T : never;
type AllFields = Record<KeysOf<Instruction>, unknown>;

export type Draft<Op extends Instruction['op']> = {
  -readonly [Key in keyof (Instruction & { op: Op })]: (Instruction & { op: Op })[Key];
};

/** The key is a symbol so that code which walks an instruction's fields does not see it. */
const SERIAL = Symbol('serial');
let nextSerial = 0;

/** Use it only to index a table, since it depends on earlier builds. */
export const serialOf = (instruction: Instruction): number => (instruction as Instruction & Serialised)[SERIAL];

interface Serialised {
  readonly [SERIAL]: number;
}

function allocate(
  op: unknown,
  type: unknown,
  operands: unknown,
  origins: unknown,
  rest: Partial<AllFields>,
): AllFields & Serialised {
  const {
    name,
    relaxed,
    precise,
    builtin,
    index,
    components,
    variable,
    memory,
    operation,
    mode,
    texture,
    sampler,
    offset,
    callee,
    uniform,
    blocks,
  } = rest;
  return {
    op,
    type,
    operands,
    origins,
    name,
    relaxed,
    precise,
    builtin,
    index,
    components,
    variable,
    memory,
    operation,
    mode,
    texture,
    sampler,
    offset,
    callee,
    uniform,
    blocks,
    [SERIAL]: nextSerial++,
  };
}

const BLANK = allocate(undefined, undefined, undefined, undefined, {});

/** The caller fills in the fields that are particular to `op`. */
export function draft<Op extends Instruction['op']>(
  op: Op,
  type: Type,
  operands: readonly Value[],
  origins: readonly Origin[],
): Draft<Op> {
  return allocate(op, type, operands, origins, BLANK) as unknown as Draft<Op>;
}

export function withOperands<T extends Instruction>(
  instruction: T,
  operands: readonly Value[],
  origins = instruction.origins,
): T {
  return allocate(instruction.op, instruction.type, operands, origins, instruction) as unknown as T;
}

export function revise<T extends Instruction>(instruction: T, changes: Partial<T>): T {
  return Object.assign(withOperands(instruction, instruction.operands), changes);
}
