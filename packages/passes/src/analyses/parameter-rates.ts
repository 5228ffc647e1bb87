/** Which values the host could compute, knowing only the material's parameters. */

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
  /** The loop whose index it also depends on. It then has one value for each iteration. */
  readonly index: Value | undefined;
  /** False for what follows from constants and a loop's index alone. */
  readonly readsParameter: boolean;
  /** Whether it reads a list at that index. */
  readonly readsList: boolean;
  /** Roughly, the scalar instructions that computing it takes. What two operands share counts twice. */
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

/** Whether the host could do it, given its operands. The author's own `select` is to stay in the shader. */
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

  /** Undefined if only the GPU can compute it. Asking in program order keeps this from recursing far. */
  of(value: Value): ParameterRate | undefined {
    if (!isInstruction(value)) return value.op === 'constant' ? CONSTANT : rateOfIndex(value);
    const known = this.rates.get(value);
    if (known !== undefined) return known ?? undefined;
    const rate = this.compute(value);
    this.rates.set(value, rate ?? null);
    return rate;
  }

  /** Whether it changes with the parameters, and at most with one list's element besides. */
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
