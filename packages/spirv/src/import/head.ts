/** What stands before the functions of a foreign module: its entry points, and constants that can be specialised. */

import { floatToHalfBits, halfBitsToFloat, type Stage } from '@mordant/format';
import { BOOL, constant, F32, filled, I32, isConstant, type Type, type Value } from '@mordant/ir';
import { decodeString } from '../binary.js';
import { Decoration, EXECUTION_MODELS, ExecutionMode, Op } from '../grammar.js';
import { declaresType, type Declarations } from '../read/declarations.js';
import {
  HARMLESS_MODES,
  HARMLESS_OPCODES,
  nameOfOperation,
  OTHER_STAGES,
  UNSUPPORTED_MODES,
} from '../read/features.js';
import { keyOf, refuse, SpirvError, unsupported, type RawFunction, type RawInstruction } from '../read/stream.js';
import type { ForeignOperations } from './operations.js';

export interface EntryPoint {
  readonly id: number;
  readonly name: string;
  /** Undefined for a stage that the IR lacks. */
  readonly stage: Stage | undefined;
  readonly model: number;
}

export const entryPointsIn = (head: readonly RawInstruction[]): EntryPoint[] =>
  head
    .filter(({ opcode }) => opcode === Op.EntryPoint)
    .map(({ operands }) => ({
      id: operands[1] ?? 0,
      name: decodeString(operands, 2),
      stage: keyOf(EXECUTION_MODELS, (model) => model === operands[0]),
      model: operands[0] ?? 0,
    }));

const statesMode = (opcode: number): boolean => opcode === Op.ExecutionMode || opcode === Op.ExecutionModeId;

/** OpenCL's addressing models, for 32 and 64 bits. */
const PHYSICAL_ADDRESSING = [1, 2];

export function checkEntryPoint(head: readonly RawInstruction[], { id, stage, model }: EntryPoint): Stage {
  if (!stage) unsupported(OTHER_STAGES[model] ?? `execution model ${model}`);
  for (const {
    opcode,
    operands: [target, mode = 0],
  } of head) {
    if (statesMode(opcode) && target === id && !HARMLESS_MODES.includes(mode))
      unsupported(UNSUPPORTED_MODES[mode] ?? `execution mode ${mode}`);
    if (opcode === Op.MemoryModel && PHYSICAL_ADDRESSING.includes(target!)) unsupported('physical addresses');
  }
  return stage;
}

export const hasEarlyTests = (head: readonly RawInstruction[], { id }: EntryPoint): boolean =>
  head.some(
    ({ opcode, operands }) =>
      statesMode(opcode) && operands[0] === id && operands[1] === ExecutionMode.EarlyFragmentTests,
  );

const WORKGROUP_SIZE = 25;

/** A constant that stands for `gl_WorkGroupSize` overrides the entry point's own, since it can be specialised. */
export function workgroupSizeOf(
  head: readonly RawInstruction[],
  { id }: EntryPoint,
  { values }: Declarations,
): number[] {
  const find = (wanted: number, matches: (operands: readonly number[]) => boolean): readonly number[] | undefined =>
    head.find(({ opcode, operands }) => opcode === wanted && matches(operands))?.operands;
  const decorated = find(Op.Decorate, ([, kind, which]) => kind === Decoration.BuiltIn && which === WORKGROUP_SIZE);
  const stated = find(Op.ExecutionMode, ([target, mode]) => target === id && mode === ExecutionMode.LocalSize);
  const byIds = find(Op.ExecutionModeId, ([target, mode]) => target === id && mode === ExecutionMode.LocalSizeId);
  const constants = (decorated?.slice(0, 1) ?? byIds?.slice(2))?.map((constantId) => values.get(constantId));
  const size = constants?.every(isConstant) ? constants.flatMap(({ components }) => components) : stated?.slice(2);
  return size?.length === 3 && size.every((side) => Number.isInteger(side) && side >= 1)
    ? [...size]
    : refuse('its kernel has no workgroup size');
}

/** The ids of the inputs and outputs that an entry point lists after its name. */
export function interfaceIds(head: readonly RawInstruction[], { id }: EntryPoint): readonly number[] {
  const { operands } = head.find((entry) => entry.opcode === Op.EntryPoint && entry.operands[1] === id)!;
  return operands.slice(operands.findIndex((word, index) => index > 1 && word >>> 24 === 0) + 1);
}

/** Values for specialisation constants, by id or by name. */
export type Specialisation = ReadonlyMap<string, number | boolean>;

const PLAIN_FORMS: Readonly<Record<number, number>> = {
  [Op.SpecConstantTrue]: Op.ConstantTrue,
  [Op.SpecConstantFalse]: Op.ConstantFalse,
  [Op.SpecConstant]: Op.Constant,
  [Op.SpecConstantComposite]: Op.ConstantComposite,
};

/** These differ from the plain ones only in their operands, which no decoration that we keep has. */
const DECORATIONS: Readonly<Record<number, number>> = {
  [Op.Decorate]: Op.Decorate,
  [Op.DecorateId]: Op.Decorate,
  [Op.DecorateString]: Op.Decorate,
  [Op.MemberDecorate]: Op.MemberDecorate,
  [Op.MemberDecorateString]: Op.MemberDecorate,
};

/** The opcodes that may appear besides declarations and decorations. Any other may change what the module means. */
const KNOWN_OPCODES = new Set<number>([
  ...HARMLESS_OPCODES,
  Op.Name,
  Op.MemberName,
  Op.MemoryModel,
  Op.EntryPoint,
  Op.ExecutionMode,
  Op.ExecutionModeId,
]);

const declaresValue = (opcode: number): boolean =>
  opcode in PLAIN_FORMS ||
  (opcode >= Op.ConstantTrue && opcode <= Op.ConstantComposite) ||
  [Op.ConstantNull, Op.SpecConstantOp, Op.Undef, Op.Variable].some((known) => known === opcode);

/** The id of each value's type, where that says more than the IR's type does: in a module that has narrow numbers. */
export function typesOfValues(head: readonly RawInstruction[], functions: readonly RawFunction[]): Map<number, number> {
  const types = head.filter(({ opcode }) => declaresType(opcode));
  const isNarrow = ({ opcode, operands }: RawInstruction): boolean =>
    (opcode === Op.TypeInt || opcode === Op.TypeFloat) && operands[1]! < 32;
  if (!types.some(isNarrow)) return new Map();
  const ids = new Set(types.map(({ operands }) => operands[0]));
  const results = [...head.filter(({ opcode }) => declaresValue(opcode)), ...functions.flatMap(({ code }) => code)];
  return new Map([
    ...results.flatMap(({ operands: [type, id] }) => (ids.has(type) ? [[id!, type!] as const] : [])),
    ...functions.flatMap(({ parameters }) => parameters.map(({ id, type }) => [id, type] as const)),
  ]);
}

/** Returns the keys of `given` that name a constant. An unsupported declaration is an error only once it is used. */
export function readHead(
  head: readonly RawInstruction[],
  operations: ForeignOperations,
  given: Specialisation,
): Set<string> {
  const { declarations } = operations;
  const used = new Set<string>();
  for (const instruction of head) {
    const { opcode, operands } = instruction;
    const id = operands[declaresType(opcode) || opcode in DECORATIONS ? 0 : 1];
    const isDeclaration = declaresType(opcode) || declaresValue(opcode);
    if (!isDeclaration && !(opcode in DECORATIONS) && !KNOWN_OPCODES.has(opcode)) unsupported(nameOfOperation(opcode));
    if (isDeclaration && declarations.faults.has(id)) continue;
    if (isDeclaration && isDeclared(declarations, id)) refuse(`%${id} is declared twice`);
    try {
      declare(instruction, operations);
    } catch (error) {
      if (!(error instanceof SpirvError) || error.feature === undefined) throw error;
      declarations.faults.set(id, error);
    }
    if (opcode in PLAIN_FORMS && !declarations.faults.has(id)) specialise(declarations, operands, given, used);
  }
  return used;
}

const isDeclared = ({ types, values, globals }: Declarations, id: number | undefined): boolean =>
  globals.has(id) || [types.values, types.handles, types.pointers, values].some((table) => table.find(id));

function declare(instruction: RawInstruction, operations: ForeignOperations): void {
  const { declarations, builder } = operations;
  const { opcode, operands } = instruction;
  const [type, id, operation = 0, ...rest] = operands;
  if (opcode === Op.ConstantNull || opcode === Op.Undef)
    return declarations.values.set(id, filled(operations.type(type), 0));
  if (opcode !== Op.SpecConstantOp)
    return declarations.read({ ...instruction, opcode: PLAIN_FORMS[opcode] ?? DECORATIONS[opcode] ?? opcode });
  if (operation === Op.FunctionCall) refuse('a constant calls a function');
  builder.nested(() => operations.read({ ...instruction, opcode: operation, operands: [type!, id!, ...rest] }));
  return declarations.values.get(id).op === 'constant'
    ? undefined
    : unsupported('a specialised constant that has no finite value');
}

function specialise(
  { annotations, values, types }: Declarations,
  [type, id = 0]: readonly number[],
  given: Specialisation,
  used: Set<string>,
): void {
  const number = annotations.decoration([id], Decoration.SpecId);
  const key =
    number === undefined
      ? undefined
      : [String(number), annotations.names.find(id)].find((known) => known && given.has(known));
  if (!key) return;
  const value = constantOf(values.get(id).type, given.get(key)!, types.bitsOf(type));
  if (value) used.add(key);
  if (value) values.set(id, value);
}

function constantOf(type: Type, given: number | boolean, bits: number): Value | undefined {
  const [number, spare] = [Number(given), 32 - bits];
  const stored =
    type === F32
      ? bits === 32
        ? Math.fround(number)
        : halfBitsToFloat(floatToHalfBits(number))
      : type === BOOL
        ? Number(number !== 0)
        : type === I32
          ? (number << spare) >> spare
          : (number << spare) >>> spare;
  return (type === F32 ? Number.isFinite(stored) : stored === number) ? constant(type, [stored]) : undefined;
}
