/** The lints of single instructions: faults that a desktop GPU tends to forgive, and a phone does not. */

import {
  contains,
  isHalf,
  isJump,
  isScalar,
  LARGEST_HALF,
  needsDerivatives,
  printFloat,
  scalarOf,
  type BuiltinName,
  type Instruction,
  type Value,
} from '@mordant/ir';
import { totalOf } from '@mordant/passes';
import type { Operations } from '../costs/operations.js';
import { overall, type Facts } from './facts.js';
import { unrepeated, type Guards } from './guards.js';
import { between, squared, sum, type Interval } from './intervals.js';

export const LINT_NAMES = [
  'negative-base',
  'outside-domain',
  'zero-divisor',
  'zero-length',
  'reversed-edges',
  'half-coordinates',
  'half-range',
  'fract-seam',
  'small-when',
  'unread-parameter',
] as const;

/** The name of a lint, which is also its diagnostic code. */
export type LintName = (typeof LINT_NAMES)[number];

export interface Complaint {
  readonly message: string;
  readonly fix: string;
}

/** What the rules may ask about one stage. */
export interface Stage {
  readonly facts: Facts;
  readonly guards: Guards;
  readonly operations: Operations;
  varies(this: void, value: Value): boolean;
  /** Half-precision operations whose results become coordinates. */
  readonly halfCoordinates: ReadonlySet<Value>;
  /** Jumps in a value that then addresses mipmaps. */
  readonly seams: ReadonlySet<Value>;
}

type Rule = (instruction: Instruction, stage: Stage) => Complaint | false | undefined;

const isCall = (instruction: Instruction, ...names: string[]): instruction is Instruction & { op: 'apply' } =>
  instruction.op === 'apply' && names.includes(instruction.builtin);

const figure = (number: number): string => printFloat(Number(number.toPrecision(3))).replace(/\.0$/, '');

/** Whether both are multiples of one value that is not negative, and `high` is the larger multiple. */
function isScaledUp(low: Value, high: Value, facts: Facts): boolean {
  const range = (value: Value): Interval => overall(facts.of(value));
  const readingsOf = (value: Value): [base: Value, factor: Interval][] => {
    if (value.op !== 'apply' || value.builtin !== 'mul') return [[value, between(1, 1)]];
    const [a, b] = value.operands as readonly [Value, Value];
    return [
      [value, between(1, 1)],
      [a, range(b)],
      [b, range(a)],
    ];
  };
  return readingsOf(low).some(
    ([base, { max }]) =>
      range(base).min >= 0 && readingsOf(high).some(([other, { min }]) => other === base && min >= max),
  );
}

/** A lower bound on `high - low` that sees through one being built from the other. */
function gap(low: Value, high: Value, facts: Facts, depth = 0): number {
  if (low === high) return 0;
  const range = (value: Value): Interval => overall(facts.of(value));
  const bounds = [
    Math.min(...facts.of(high).components.map(({ min }, index) => min - facts.of(low).components[index]!.max)),
  ];
  const further = (from: Value, to: Value): number => (depth < 4 ? gap(from, to, facts, depth + 1) : -Infinity);
  if (high.op === 'apply') {
    const [a, b] = high.operands as readonly [Value, Value];
    if (high.builtin === 'add') bounds.push(further(low, a) + range(b).min, further(low, b) + range(a).min);
    if (high.builtin === 'sub') bounds.push(further(low, a) - range(b).max);
    if (high.builtin === 'max') bounds.push(further(low, a), further(low, b));
  }
  if (low.op === 'apply') {
    const [a, b] = low.operands as readonly [Value, Value];
    if (low.builtin === 'sub') bounds.push(further(a, high) + range(b).min);
    if (low.builtin === 'add') bounds.push(further(a, high) - range(b).max);
    if (low.builtin === 'min') bounds.push(further(a, high), further(b, high));
  }
  if (isScaledUp(low, high, facts)) bounds.push(0);
  return Math.max(...bounds.filter((bound) => !Number.isNaN(bound)), -Infinity);
}

/** An engine's block has nowhere to declare a range. */
const isTrusted = (value: Value, { facts }: Stage): boolean => {
  const { min, max, isNonZero } = overall(facts.of(value));
  return value.op !== 'apply' && isNonZero && min === -Infinity && max === Infinity;
};

const areTrusted = (edges: readonly Value[], stage: Stage): boolean =>
  edges.some(({ op }) => op !== 'constant') && edges.every((edge) => edge.op === 'constant' || isTrusted(edge, stage));

function isTestedInOrder(smoothstep: Instruction, { guards }: Stage): boolean {
  const [low, high] = smoothstep.operands as readonly [Value, Value];
  const highs = guards.intervalsOf(high, smoothstep);
  return (
    guards.narrowDifference(high, low, smoothstep).min >= 0 ||
    guards.intervalsOf(low, smoothstep).every(({ max }, index) => max <= highs[index]!.min)
  );
}

function isPositiveGap(given: Value, facts: Facts): boolean {
  const value = unrepeated(given);
  return value.op === 'apply' && value.builtin === 'sub' && gap(value.operands[1]!, value.operands[0]!, facts) > 0;
}

function divisorOf(instruction: Instruction, facts: Facts): Value | undefined {
  const [first, second] = instruction.operands;
  if (isCall(instruction, 'pow') && overall(facts.of(second!)).min < 0) return first;
  return isCall(instruction, 'div', 'mod', 'rem', 'inversesqrt') ? (second ?? first) : undefined;
}

interface Domain {
  readonly name: string;
  holds(this: void, operand: Interval): boolean;
}

const POSITIVE: Domain = { name: 'above 0', holds: ({ min, isNonZero }) => min >= 0 && isNonZero };
const SIGNED_UNIT: Domain = { name: 'from -1 to 1', holds: ({ min, max }) => min >= -1 && max <= 1 };

const DOMAINS: Partial<Record<BuiltinName, Domain>> = {
  log: POSITIVE,
  log2: POSITIVE,
  asin: SIGNED_UNIT,
  acos: SIGNED_UNIT,
  atanh: { name: 'strictly between -1 and 1', holds: ({ min, max }) => min > -1 && max < 1 },
  acosh: { name: 'at least 1', holds: ({ min }) => min >= 1 },
};

/** A branch takes about this many instructions of its own. */
const MAX_SELECT_OPERATIONS = 4;

/** A larger bound comes from a guard against zero, or from no declaration at all, and means nothing. */
const MEANINGFUL = 1e12;

const sizeOf = (value: Value, facts: Facts): number =>
  Math.max(...facts.of(value).components.flatMap(({ min, max }) => [-min, max]));

/** Zero where the bound says nothing. A power of operands with real bounds has a real one, however large. */
function meaningfulSize(value: Value, facts: Facts): number {
  const isReal = (one: Value): boolean => sizeOf(one, facts) < MEANINGFUL;
  const isPower =
    value.op === 'apply' &&
    (['exp', 'exp2'].includes(value.builtin) ||
      (value.builtin === 'pow' && overall(facts.of(value.operands[1]!)).min >= 0));
  return isReal(value) || (isPower && value.operands.every(isReal)) ? sizeOf(value, facts) : 0;
}

/** These add up squares on the way, so they overflow for a vector of length 256. */
function squaredLengthIn(instruction: Instruction, facts: Facts): number {
  if (!isCall(instruction, 'length', 'normalize', 'distance')) return 0;
  const [vector] = instruction.operands as readonly [Value];
  const size =
    instruction.builtin === 'distance'
      ? sizeOf(instruction, facts) ** 2
      : facts.of(vector).components.map(squared).reduce(sum).max;
  return size < MEANINGFUL && !isScalar(vector.type) ? size : 0;
}

export const RULES: Record<Exclude<LintName, 'unread-parameter'>, Rule> = {
  'negative-base': (instruction, { guards }) =>
    isCall(instruction, 'pow', 'sqrt', 'inversesqrt') &&
    guards.intervalsOf(instruction.operands[0]!, instruction).some(({ min }) => min < 0) && {
      message: isCall(instruction, 'pow')
        ? 'The base of this power may be negative. Its sign is lost unless the exponent is a whole number.'
        : 'The operand of this root may be negative, where phones give NaN.',
      fix: 'Wrap it in `saturate`, `abs` or `max(…, 0)`, or declare a `min` for its parameters.',
    },

  'outside-domain'(instruction, { guards }) {
    const domain = instruction.op === 'apply' && DOMAINS[instruction.builtin];
    return (
      domain &&
      !guards.intervalsOf(instruction.operands[0]!, instruction).every(domain.holds) && {
        message: `The operand of this \`${instruction.builtin}\` may not be ${domain.name}, where GPUs differ and phones give NaN.`,
        fix: 'Wrap it in `clamp` or `max`, or declare a range for its parameters.',
      }
    );
  },

  'zero-divisor'(instruction, { facts, guards }) {
    const divisor = divisorOf(instruction, facts);
    return (
      divisor &&
      !isPositiveGap(divisor, facts) &&
      guards.intervalsOf(divisor, instruction).some(({ isNonZero }) => !isNonZero) && {
        message:
          scalarOf(divisor.type) === 'f32'
            ? 'This may divide by zero, whose result differs between GPUs.'
            : 'This may divide an integer by zero, which divides it by 1 instead.',
        fix: 'Use `max(…, 1e-4)` on the divisor, test it first, or declare a `min` above 0 for its parameters.',
      }
    );
  },

  'zero-length': (instruction, { facts, guards }) =>
    isCall(instruction, 'normalize') &&
    !facts.of(instruction.operands[0]!).isDirection &&
    !guards.narrow(instruction.operands[0]!, instruction).isNonZero && {
      message: 'This may normalize a vector of length zero, which stays zero and has no direction.',
      fix: 'Test its length first, or use `safeNormalize` from `mordant/materials` if zero will do.',
    },

  'reversed-edges'(instruction, stage) {
    if (!isCall(instruction, 'smoothstep')) return undefined;
    const [low, high] = instruction.operands.map(unrepeated) as [Value, Value];
    const [from, to] = low.type === high.type ? [low, high] : instruction.operands;
    if (areTrusted([low, high], stage) || gap(from!, to!, stage.facts) >= 0 || isTestedInOrder(instruction, stage))
      return undefined;
    return {
      message: 'The first edge of this `smoothstep` may be above the second, where it falls instead of rising.',
      fix: 'For a falling edge, swap them and add `.oneMinus()`. For parameters, use `max(second, first.add(1e-4))`.',
    };
  },

  'half-coordinates': (instruction, { halfCoordinates }) =>
    halfCoordinates.has(instruction) && {
      message: 'This is in `half`, but it leads to coordinates, which a half cannot hold. It runs in full precision.',
      fix: 'Move it out of `half`, or wrap it in `full`.',
    },

  'half-range'(instruction, { facts }) {
    const overflows = (value: Value): boolean => meaningfulSize(value, facts) > LARGEST_HALF;
    // Only the first operation of a chain is at fault.
    if (!isHalf(instruction) || instruction.operands.some((operand) => isHalf(operand) && overflows(operand)))
      return undefined;
    const sizes = [instruction, ...instruction.operands].map((value) => meaningfulSize(value, facts));
    const largest = [...sizes, squaredLengthIn(instruction, facts)].find((size) => size > LARGEST_HALF);
    return (
      largest !== undefined && {
        message: `This is in \`half\`, but may reach ${Number.isFinite(largest) ? figure(largest) : 'infinity'}, and the largest half is ${LARGEST_HALF}.`,
        fix: 'Wrap it in `full`, or narrow the ranges of its parameters.',
      }
    );
  },

  'fract-seam': (instruction, { seams }) =>
    seams.has(instruction) && {
      message: 'These coordinates jump, so along the jump the texture shows its smallest mip level as a seam.',
      fix: "Let the sampler's `wrap` tile it, or use `sampleGrad` with the derivatives from before the jump.",
    },

  'small-when'(instruction, { varies, operations }) {
    if (instruction.op !== 'if' || instruction.uniform || !varies(instruction.operands[0]!)) return undefined;
    const work = instruction.blocks.flat();
    const mustBranch = (inner: Instruction): boolean =>
      isJump(inner) ||
      needsDerivatives(inner) ||
      ['texture', 'loop', 'call', 'if', 'read', 'write', 'atomic'].includes(inner.op);
    return (
      !contains(work, mustBranch) &&
      totalOf(work.flatMap((inner) => operations.of(inner))) <= MAX_SELECT_OPERATIONS && {
        message: 'This `when` costs more than the work that it skips.',
        fix: 'Use `select`.',
      }
    );
  },
};
