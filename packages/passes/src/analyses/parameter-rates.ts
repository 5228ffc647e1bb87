/** Finds the values that the host could compute from the material's parameters alone. */

import {
  BUILTINS,
  componentCount,
  InstructionMap,
  isInstruction,
  walk,
  type Block,
  type BuiltinName,
  type Instruction,
  type ParameterBlock,
  type Value,
} from '@mordant/ir';
import { readsBlock } from './parameter-reads.js';

export interface ParameterRate {
  /** The index of the loop that the value also depends on. The value then differs in each iteration. */
  readonly index: Value | undefined;
  /** False for a value that depends only on constants and a loop's index. */
  readonly readsParameter: boolean;
  /** Whether the value reads a list at that index. */
  readonly readsList: boolean;
  /** An estimate of the scalar instructions that compute the value. Work that two operands share counts twice. */
  readonly cost: number;
}

/** Hosts may differ on the bits of a NaN, and the packing program has no halves. */
const GPU_ONLY = new Set<BuiltinName>([
  'floatBitsToInt',
  'floatBitsToUint',
  'intBitsToFloat',
  'uintBitsToFloat',
  'packHalf2x16',
  'unpackHalf2x16',
]);

const COSTS = { move: 0, simple: 1, transcendental: 2, compound: 3 };
const MAX_COST = 1_000_000;

const rateOfIndex = (index: Value | undefined): ParameterRate => ({
  index,
  readsParameter: false,
  readsList: false,
  cost: 0,
});
const CONSTANT = rateOfIndex(undefined);

export function costOf(instruction: Instruction): number {
  if (instruction.op === 'pick') return componentCount(instruction.operands[0]!.type);
  if (instruction.op !== 'apply') return 0;
  return (
    COSTS[BUILTINS[instruction.builtin].cost] *
    Math.max(componentCount(instruction.type), componentCount(instruction.operands[0]!.type))
  );
}

/** Whether the host could run the instruction, given its operands. An author's own `select` stays in the shader. */
export function isHostWork(instruction: Instruction): boolean {
  const { op } = instruction;
  if (op !== 'apply') return op === 'construct' || op === 'extract' || op === 'swizzle' || op === 'pick';
  if (instruction.precise) return false;
  if (instruction.builtin === 'select')
    return instruction.origins.length > 0 && instruction.origins.every((origin) => origin.standsForBranch);
  return !BUILTINS[instruction.builtin].derivative && !GPU_ONLY.has(instruction.builtin);
}

export class ParameterRates {
  /** Null where only the GPU can compute it. */
  private readonly rates = new InstructionMap<ParameterRate | null>();

  constructor(
    private readonly block: ParameterBlock,
    body: Block = [],
  ) {
    walk(body, (instruction) => this.of(instruction));
  }

  /** Undefined if only the GPU can compute the value. Call it in program order, which keeps the recursion shallow. */
  of(value: Value): ParameterRate | undefined {
    if (!isInstruction(value)) return value.op === 'constant' ? CONSTANT : rateOfIndex(value);
    const known = this.rates.get(value);
    if (known !== undefined) return known ?? undefined;
    const rate = this.compute(value);
    this.rates.set(value, rate ?? null);
    return rate;
  }

  /** Whether the value depends on parameters, and on nothing else but the element of one list. */
  isHoistable(value: Value): boolean {
    const rate = this.of(value);
    return rate !== undefined && rate.readsParameter && (rate.index === undefined || rate.readsList);
  }

  private compute(instruction: Instruction): ParameterRate | undefined {
    const isRead = readsBlock(instruction, this.block);
    let index: Value | undefined;
    let readsParameter: boolean = isRead;
    let readsList = false;
    let cost = 0;
    for (const operand of instruction.operands) {
      const rate = this.of(operand);
      if (!rate || (index && rate.index && rate.index !== index)) return undefined;
      index ??= rate.index;
      readsParameter ||= rate.readsParameter;
      readsList ||= rate.readsList || (isRead && rate.index !== undefined);
      cost += rate.cost;
    }
    if (!isRead && !isHostWork(instruction)) return undefined;
    return { index, readsParameter, readsList, cost: Math.min(cost + costOf(instruction), MAX_COST) };
  }
}
