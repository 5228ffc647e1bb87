/** How many scalar operations a GPU takes for one instruction. The figures follow what Mesa's ACO emits for RDNA2. */

import {
  BUILTINS,
  componentCount,
  findOverload,
  InstructionMap,
  isFilledWith,
  scalarOf,
  times,
  walk,
  type Apply,
  type Block,
  type BuiltinName,
  type Instruction,
  type Scalar,
  type ScalarMath,
  type Value,
} from '@mordant/ir';
import { addTallies, type Tally } from '@mordant/passes';

/** A multiplication and the addition after it are one `float` operation. Tests, choices and conversions are `logic`. */
export const OPERATION_CLASSES = ['float', 'transcendental', 'integer', 'logic'] as const;

export const NO_OPERATIONS: Tally = [0, 0, 0, 0];

const tally = (float: number, transcendental = 0, integer = 0, logic = 0): Tally => [
  float,
  transcendental,
  integer,
  logic,
];
const scaled = (one: Tally, count: number): Tally => one.map((operations) => operations * count);

/** The cost of one float component, where that is more or less than one operation of the built-in's class. */
// prettier-ignore
const SEQUENCES: Partial<Record<BuiltinName, Tally>> = {
  mix: tally(2), sign: tally(2), step: tally(0, 0, 0, 2), fwidth: tally(5), dFdx: tally(2), dFdy: tally(2),
  sin: tally(1, 1), cos: tally(1, 1), exp: tally(1, 1), log: tally(1, 1), pow: tally(1, 2), div: tally(1, 1),
  mod: tally(3, 1), rem: tally(3, 1), smoothstep: tally(6, 1), tan: tally(2, 3),
  asin: tally(9, 1), acos: tally(10, 1), atan: tally(12, 1, 0, 2), atan2: tally(16, 2, 0, 6),
  sinh: tally(3, 2), cosh: tally(3, 2), tanh: tally(5, 3), asinh: tally(5, 2), acosh: tally(3, 2), atanh: tally(4, 2),
};

/** GPUs have no divider for integers. */
const INTEGER_DIVISION = { byConstant: tally(0, 0, 4), byVariable: tally(1, 1, 12, 6) };

const LOGIC = new Set<BuiltinName>([
  'lt',
  'le',
  'gt',
  'ge',
  'eq',
  'ne',
  'select',
  'toF32',
  'toI32',
  'toU32',
  'isnan',
  'isinf',
]);

function ofScalar(builtin: BuiltinName, scalar: Scalar): Tally {
  const { cost } = BUILTINS[builtin];
  if (cost === 'move') return NO_OPERATIONS;
  if (scalar === 'bool' || LOGIC.has(builtin)) return tally(0, 0, 0, 1);
  if (scalar !== 'f32') return tally(0, 0, 1);
  return SEQUENCES[builtin] ?? (cost === 'transcendental' ? tally(0, 1) : tally(1));
}

const isRepeated = (value: Value): boolean =>
  value.op === 'construct' && value.operands.every((part) => part === value.operands[0]);

/** The weights of one body's instructions. */
export class Operations {
  private readonly uses = new InstructionMap<number>();

  constructor(body: Block) {
    walk(body, ({ operands }) => {
      for (const operand of operands)
        if (operand.op === 'apply') this.uses.set(operand, (this.uses.get(operand) ?? 0) + 1);
    });
  }

  of(instruction: Instruction): Tally {
    if (instruction.op === 'pick') return tally(0, 0, 0, 2 * (componentCount(instruction.operands[0]!.type) - 1));
    if (instruction.op !== 'apply') return NO_OPERATIONS;
    if (BUILTINS[instruction.builtin].define) return ofDefinition(instruction);
    if (this.isFused(instruction)) return NO_OPERATIONS;
    const { builtin, operands, type } = instruction;
    const [count, scalar] = [componentCount(type), scalarOf(operands.at(-1)!.type)];
    if (builtin === 'div' || builtin === 'rem' || builtin === 'mod') return ofDivision(instruction, count, scalar);
    const hasKnownEdges = builtin === 'smoothstep' && operands[0]!.op === 'constant' && operands[1]!.op === 'constant';
    return scaled(hasKnownEdges ? tally(4) : ofScalar(builtin, scalar), count);
  }

  /** An addition fuses with a multiplication before it, and a clamp to 0..1 is a free modifier on an operation. */
  private isFused({ builtin, operands, type }: Apply): boolean {
    if (scalarOf(type) !== 'f32') return false;
    const isOnlyHere = (value: Value): value is Apply => this.uses.get(value) === 1;
    if (builtin === 'clamp')
      return isOnlyHere(operands[0]!) && isFilledWith(operands[1]!, 0) && isFilledWith(operands[2]!, 1);
    return (
      (builtin === 'add' || builtin === 'sub') &&
      operands.some((operand) => isOnlyHere(operand) && operand.builtin === 'mul')
    );
  }
}

function ofDivision({ builtin, operands }: Apply, count: number, scalar: Scalar): Tally {
  const divisor = operands[1]!;
  if (scalar !== 'f32') return scaled(INTEGER_DIVISION[divisor.op === 'constant' ? 'byConstant' : 'byVariable'], count);
  const reciprocals = divisor.op === 'constant' ? 0 : isRepeated(divisor) ? 1 : count;
  return tally(count * SEQUENCES[builtin]![0]!, reciprocals);
}

interface Step {
  readonly isProduct: boolean;
}

/** Runs the built-in's definition on placeholders, and counts what it does. */
function ofDefinition({ builtin, operands }: Apply): Tally {
  let total = NO_OPERATIONS;
  const inverted = new Set<Step>();
  const step = (cost: Tally, isProduct = false): Step => {
    total = addTallies(total, cost);
    return { isProduct };
  };
  const math: ScalarMath<Step> = {
    constant: () => step(NO_OPERATIONS),
    toHalfBits: () => step(tally(0, 0, 0, 1)),
    fromHalfBits: () => step(tally(0, 0, 0, 1)),
    apply(name, scalar, ...inputs) {
      if ((name === 'add' || name === 'sub') && inputs.some(({ isProduct }) => isProduct)) return step(NO_OPERATIONS);
      if (name !== 'div') return step(ofScalar(name, scalar), name === 'mul');
      const reciprocals = Number(!inverted.has(inputs[1]!));
      inverted.add(inputs[1]!);
      return step(tally(1, reciprocals));
    },
  };
  const inputs = operands.map(({ type }) => times(componentCount(type), () => step(NO_OPERATIONS)));
  BUILTINS[builtin].define!(math, inputs, findOverload(builtin, operands)!);
  return total;
}
