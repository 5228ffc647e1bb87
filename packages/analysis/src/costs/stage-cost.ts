/** What one stage costs, from the SPIR-V that ships. Counts are exact; arithmetic, instructions and registers are estimates. */

import {
  componentCount,
  InstructionSet,
  interfaceOf,
  isBufferRead,
  isCube,
  isHalf,
  isSample,
  scalarLayout,
  sizeOf,
  walk,
  walkModule,
  type Block,
  type Instruction,
  type Module,
  type RangeOfLoad,
  type Signature,
  type Variable,
} from '@mordant/ir';
import { Paths, totalOf, Uniformity, type Extent, type Tally } from '@mordant/passes';
import { located } from '../located.js';
import { toBound, type Arithmetic, type LoopReport, type StageCost } from '../report.js';
import { NO_OPERATIONS, OPERATION_CLASSES, Operations } from './operations.js';
import { peakRegisters } from './registers.js';
import { countOneIterationSamples, countSamples } from './sample-counts.js';

/** An Arm Bifrost or Valhall core runs all its threads up to the first count, half up to the second, then spills. */
const [FULL_OCCUPANCY_REGISTERS, MOST_REGISTERS] = [32, 64];

interface BodyCost {
  readonly extent: Extent;
  /** The static count of operations, with each call inlined. */
  readonly operations: number;
  readonly halfOperations: number;
  readonly instructions: number;
  readonly loops: readonly LoopReport[];
}

/** `blocks` is for a stage whose uniforms someone else lays out. */
export function costOfStage(
  module: Module,
  rangeOfLoad: RangeOfLoad,
  blocks = interfaceOf(module).blocks.map(({ type }) => type),
): StageCost {
  const callees = new Map<Signature, BodyCost>();
  for (const { signature, body } of module.functions) callees.set(signature, costOfBody(body, rangeOfLoad, callees));
  const main = costOfBody(module.body, rangeOfLoad, callees);
  const registers = peakRegisters(module);
  const uniformBytes = totalOf(blocks.map(sizeOf));
  const samples = countSamples(module.body, rangeOfLoad);
  return {
    samples,
    ...(samples.max === null && { oneTurnSamples: countOneIterationSamples(module.body, rangeOfLoad) }),
    dependentReads: countDependentReads(module.body),
    branches: countBranches(module),
    loops: [...callees.values(), main].flatMap(({ loops }) => loops),
    uniformBytes,
    paddingBytes: uniformBytes - totalOf(blocks.map((type) => 4 * scalarLayout(type).length)),
    estimates: {
      arithmetic: { shortest: byClass(main.extent[0]), longest: byClass(main.extent[1]) },
      instructions: Math.round(main.instructions),
      registers,
      occupancy: registers <= FULL_OCCUPANCY_REGISTERS ? 1 : 0.5,
      spills: registers > MOST_REGISTERS,
      halfShare: Number((main.halfOperations / Math.max(main.operations, 1)).toFixed(3)),
    },
  };
}

function byClass(tally: Tally): Arithmetic {
  const counts = OPERATION_CLASSES.map((name, kind) => [name, toBound(tally[kind]!)]);
  return { total: toBound(totalOf(tally)), ...Object.fromEntries(counts) };
}

function costOfBody(body: Block, rangeOfLoad: RangeOfLoad, callees: ReadonlyMap<Signature, BodyCost>): BodyCost {
  const weights = new Operations(body);
  const paths = new Paths(body, rangeOfLoad, NO_OPERATIONS.length, (instruction) => {
    if (instruction.op === 'call') return callees.get(instruction.callee)!.extent;
    const tally = weights.of(instruction);
    return tally === NO_OPERATIONS ? undefined : [tally, tally];
  });
  const cost = { extent: paths.extent(), operations: 0, halfOperations: 0, instructions: 0, loops: [] as LoopReport[] };
  walk(body, (instruction) => {
    const callee = instruction.op === 'call' ? callees.get(instruction.callee) : undefined;
    const own = totalOf(weights.of(instruction));
    cost.operations += callee?.operations ?? own;
    cost.halfOperations += callee?.halfOperations ?? (isHalf(instruction) ? own : 0);
    cost.instructions += callee?.instructions ?? own + overheadOf(instruction);
    if (instruction.op !== 'loop') return;
    const [min, max] = paths.iterationsOf(instruction);
    const turns = { min, max: toBound(max) };
    cost.loops.push(located({ owner: instruction.origins[0]?.owner.name ?? '', turns }, instruction.origins));
  });
  return cost;
}

/** The machine instructions that are not arithmetic: loads, waits, interpolation, jumps and copies. */
function overheadOf(instruction: Instruction): number {
  switch (instruction.op) {
    case 'texture':
      return isCube(instruction.texture.dimension) ? 12 : 4;
    case 'load':
      if (instruction.variable.space === 'input') return 2 * componentCount(instruction.type);
      return instruction.variable.space === 'uniform' ? 1 : 0;
    case 'store':
      return instruction.variable.space === 'output' ? 5 : componentCount(instruction.operands.at(-1)!.type) / 3;
    case 'read':
    case 'write':
    case 'atomic':
    case 'barrier':
    case 'if':
    case 'discard':
      return 3;
    case 'loop':
      return 5;
    default:
      return 0;
  }
}

/** Samples that must wait for another, or for a buffer, because their operands come from it. */
function countDependentReads(body: Block): number {
  const sampled = new InstructionSet();
  const holders = new Set<Variable>();
  let [count, known] = [0, -1];
  // A loop carries a variable back to loads that the walk has passed.
  while (known !== holders.size) {
    [count, known] = [0, holders.size];
    walk(body, (instruction) => {
      const depends = instruction.operands.some((operand) => sampled.has(operand));
      if (depends && isSample(instruction)) count++;
      if (depends && instruction.op === 'store') holders.add(instruction.variable);
      if (
        depends ||
        isSample(instruction) ||
        isBufferRead(instruction) ||
        (instruction.op === 'load' && holders.has(instruction.variable))
      )
        sampled.add(instruction);
    });
  }
  return count;
}

/** A `when` on uniforms goes one way for a whole draw too. Inside a `fn` that is not known, so there it counts as divergent. */
function countBranches(module: Module): StageCost['branches'] {
  const uniformity = new Uniformity(module.body);
  let [all, uniform] = [0, 0];
  walkModule(module, ({ op }) => void (all += Number(op === 'if')));
  walk(module.body, ({ op, operands }) => void (uniform += Number(op === 'if' && !uniformity.sourceOf(operands[0]!))));
  return { uniform, divergent: all - uniform };
}
