/**
 * What is known of each value, from constants, declared ranges and the arithmetic between them.
 *
 * Some things have nowhere to declare a range, and are taken on trust: a texel is from 0 to 1, a member of a host's block
 * is not zero, and an attribute or varying that is used as a direction is one.
 */

import { LARGEST_FLOAT } from '@mordant/format';
import {
  bodiesOf,
  componentCount,
  componentsOfPart,
  InstructionMap,
  partCount,
  isQuery,
  scalarOf,
  storedValue,
  times,
  walk,
  type Apply,
  type Instruction,
  type Load,
  type Module,
  type ParameterBlock,
  type Signature,
  type TextureRead,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { readsBlock, slotsReadBy } from '@mordant/passes';
import {
  ANYTHING,
  between,
  hasRule,
  hull,
  intervalOf,
  negated,
  overlap,
  product,
  root,
  squared,
  sum,
  type Interval,
} from './intervals.js';

export interface Known {
  /** One for each component of a vector, or member of a struct. Anything else has one for all its parts. */
  readonly components: readonly Interval[];
  /** Whether it is a vector that is known not to be zero. */
  readonly isDirection: boolean;
}

const LARGEST_SIDE = 16_384;

/** A bound that still moves after this many rounds is widened to infinity. */
const ROUNDS_BEFORE_WIDENING = 3;

const hasSlots = (type: Type): boolean => (type.kind === 'vector' ? type.size > 1 : type.kind === 'struct');

const slotsOf = ({ type }: Pick<Value, 'type'>): number => (hasSlots(type) ? partCount(type) : 1);

export const known = (components: readonly Interval[], isDirection = false): Known => ({
  components,
  isDirection: isDirection || components.some(({ isNonZero }) => isNonZero),
});

const everywhere = (value: Pick<Value, 'type'>, interval: Interval, isDirection = false): Known =>
  known(
    times(slotsOf(value), () => interval),
    isDirection,
  );

/** From an interval for each scalar of a value, in order. */
function fromScalars(type: Type, scalars: readonly Interval[]): Known {
  if (!hasSlots(type)) return known([scalars.reduce(hull)]);
  return known(times(partCount(type), (part) => componentsOfPart(type, part, scalars).reduce(hull)));
}

export const overall = ({ components }: Known): Interval => components.reduce(hull);

/** Variables, parameters and the results of functions hold whatever is ever put in them. */
type Holder = Variable | Value | Signature;

export class Facts {
  private readonly results = new InstructionMap<Known>();
  private readonly held = new Map<Holder, Known>();
  private round = 0;
  private learnt = false;

  /** `varyings` are by location, from the stage before. */
  constructor(
    module: Module,
    private readonly block: ParameterBlock,
    private readonly varyings: ReadonlyMap<number, Known> = new Map(),
  ) {
    do {
      this.learnt = false;
      // Callers come first, so that a function's parameters are known by the time that its body is reached.
      for (const body of bodiesOf(module).toReversed()) walk(body, (instruction) => this.visit(instruction));
      for (const { signature, body } of module.functions) this.hold(signature, this.find(body.at(-1)?.operands[0]));
      this.round++;
    } while (this.learnt);
  }

  of(value: Value): Known {
    return this.find(value) ?? everywhere(value, ANYTHING);
  }

  /** What the stage writes to each location. */
  outputs(): Map<number, Known> {
    return new Map(
      [...this.held].flatMap(([holder, facts]) =>
        'slot' in holder && typeof holder.slot === 'number' ? [[holder.slot, facts] as const] : [],
      ),
    );
  }

  /** Undefined while a value waits for a function that the walk has not reached yet. */
  private find(value: Value | undefined): Known | undefined {
    if (value?.op !== 'constant')
      return value && (value.op === 'parameter' ? this.held.get(value) : this.results.get(value));
    const exact = value.components.map((number) => between(number, number));
    return fromScalars(value.type, exact);
  }

  private visit(instruction: Instruction): void {
    const operands = instruction.operands.map((operand) => this.find(operand));
    if (!operands.every((operand) => operand !== undefined)) return;
    if (instruction.op === 'store') {
      const stored = this.of(storedValue(instruction));
      return this.hold(
        instruction.variable,
        operands.length === 1 ? stored : everywhere(instruction.variable, overall(stored)),
      );
    }
    if (instruction.op === 'loop')
      return this.hold(instruction.index, known([between(0, Math.max(overall(operands[0]!).max - 1, 0))]));
    if (instruction.op === 'call')
      instruction.callee.parameters.forEach((parameter, index) => this.hold(parameter, operands[index]));
    const result = instruction.type.kind === 'void' ? undefined : this.compute(instruction, operands);
    if (!result) return;
    this.learnt ||= !this.results.has(instruction) && this.round > 0;
    this.results.set(instruction, result);
  }

  private hold(holder: Holder, added: Known | undefined): void {
    const before = this.held.get(holder);
    if (!added) return;
    const components = added.components.map((interval, index) =>
      this.grown(before?.components[index] ?? interval, interval),
    );
    const after = { components, isDirection: added.isDirection && (before?.isDirection ?? true) };
    this.learnt ||= JSON.stringify(before) !== JSON.stringify(after);
    this.held.set(holder, after);
  }

  private grown(before: Interval, added: Interval): Interval {
    const { min, max, isNonZero } = hull(before, added);
    if (this.round < ROUNDS_BEFORE_WIDENING) return between(min, max, isNonZero);
    // What shrinks towards zero, as a product of shares does, keeps its sign.
    return between(min < before.min ? (min >= 0 ? 0 : -Infinity) : min, max > before.max ? Infinity : max, isNonZero);
  }

  private compute(instruction: Instruction, operands: readonly Known[]): Known | undefined {
    const [first] = operands as readonly [Known];
    switch (instruction.op) {
      case 'load':
        return this.loaded(instruction);
      case 'texture':
        return sampled(instruction);
      case 'read':
      case 'atomic':
        return everywhere(instruction, ANYTHING);
      case 'extent':
        return everywhere(instruction, between(1, Infinity));
      case 'call':
        return this.held.get(instruction.callee);
      case 'apply':
        return this.idiom(instruction) ?? applied(instruction, operands);
      case 'construct':
        if (instruction.type.kind === 'struct') return known(operands.map(overall));
        if (instruction.type.kind !== 'vector') return known([operands.map(overall).reduce(hull)]);
        return known(
          operands.flatMap(({ components }) => components),
          operands.some(({ isDirection }) => isDirection),
        );
      case 'swizzle':
        // The first three of a tangent or of a transformed direction.
        return known(
          instruction.components.map((index) => first.components[index]!),
          first.isDirection && new Set(instruction.components).size >= 3,
        );
      case 'extract':
        return extracted(instruction.operands[0]!, first, instruction.index, instruction);
      default:
        return everywhere(instruction, overall(first));
    }
  }

  /** A value that is used twice has the same sign, and the same size, both times. */
  private idiom(instruction: Apply): Known | undefined {
    if (isFract(instruction)) return everywhere(instruction, between(0, 1));
    const [scaled, value] = instruction.operands as readonly [Value, Value];
    if (instruction.builtin !== 'mul' || scaled.op !== 'apply' || scaled.builtin !== 'mul') return undefined;
    const position = scaled.operands.indexOf(value);
    if (position === -1) return undefined;
    const factors = this.of(scaled.operands[1 - position]!).components;
    const { components, isDirection } = applied(instruction, [this.of(scaled), this.of(value)]);
    const squares = this.of(value).components.map((one, index) => product(squared(one), factors[index]!));
    return known(
      components.map((one, index) => overlap(one, squares[index]!)),
      isDirection,
    );
  }

  private loaded(load: Load): Known | undefined {
    const { variable, type } = load;
    if (variable.space === 'input') return inputOf(load, variable.slot, this.varyings);
    if (variable.space === 'local') {
      const whole = this.held.get(variable);
      const [index] = load.operands;
      if (!whole || !index) return whole;
      const isSlot = index.op === 'constant' && hasSlots(variable.type);
      return everywhere(load, isSlot ? whole.components[index.components[0]!]! : overall(whole));
    }
    if (!readsBlock(load, this.block))
      return everywhere(load, between(scalarOf(type) === 'u32' ? 0 : -Infinity, Infinity, true));
    const unbounded = (bound: number): number =>
      Math.abs(bound) >= LARGEST_FLOAT ? bound * Infinity : scalarOf(type) === 'f32' ? Math.fround(bound) : bound;
    const declared = slotsReadBy(load, this.block, () => [0]);
    return fromScalars(
      type,
      declared.map(({ range: [min, max] }) => between(unbounded(min), unbounded(max))),
    );
  }
}

/** `x - floor(x)`. */
export function isFract({ builtin, operands: [value, whole] }: Apply): boolean {
  return builtin === 'sub' && whole!.op === 'apply' && whole!.builtin === 'floor' && whole!.operands[0] === value;
}

function inputOf(load: Load, slot: number | string, varyings: ReadonlyMap<number, Known>): Known {
  const pixel = between(0.5, LARGEST_SIDE);
  if (slot === 'fragCoord') return known([pixel, pixel, between(0, 1), between(0, Infinity, true)]);
  const written = typeof slot === 'number' ? varyings.get(slot) : undefined;
  const fallback = scalarOf(load.type) === 'u32' ? between(0, Infinity) : ANYTHING;
  // Between two values that are not zero there can be one that is.
  const components =
    written?.components.map(({ min, max }) => between(min, max)) ?? times(slotsOf(load), () => fallback);
  return known(components, componentCount(load.type) >= 3);
}

function sampled(read: TextureRead): Known {
  if (isQuery(read.mode)) return everywhere(read, between(1, LARGEST_SIDE));
  const { scalar = 'f32' } = read.texture;
  return everywhere(read, { f32: between(0, 1), u32: between(0, Infinity), i32: ANYTHING }[scalar]);
}

function extracted(whole: Value, facts: Known, index: number, part: Value): Known {
  if (whole.type.kind === 'struct') return everywhere(part, facts.components[index]!);
  if (whole.type.kind !== 'vector') return everywhere(part, overall(facts));
  const { min, max, isNonZero } = facts.components[index]!;
  const isClipW = index === 3 && whole.op === 'apply' && whole.builtin === 'matrixMultiply';
  return known([between(min, max, isNonZero || isClipW)]);
}

const isFromHost = (value: Value): boolean => value.op === 'load' && value.variable.space !== 'local';

export function applied(instruction: Apply, operands: readonly Known[]): Known {
  const { builtin, operands: values } = instruction;
  const [a, b] = operands as readonly [Known, Known];
  const isSquare = values[0] === values[1];
  const squaredLength = (vector: Known): Interval => {
    const { min, max } = vector.components.map(squared).reduce(sum);
    return between(min, max, vector.isDirection);
  };
  switch (builtin) {
    case 'normalize':
      return known(
        a.components.map(({ min, max }) => between(min < 0 ? -1 : 0, max > 0 ? 1 : 0)),
        true,
      );
    case 'length':
      return known([root(squaredLength(a))]);
    case 'distance':
      return known([
        root(
          squaredLength(
            known(
              a.components.map((one, index) => sum(one, negated(b.components[index]!))),
              isOffset(instruction, operands),
            ),
          ),
        ),
      ]);
    case 'dot':
      return known([
        isSquare ? squaredLength(a) : a.components.map((one, index) => product(one, b.components[index]!)).reduce(sum),
      ]);
    case 'matrixMultiply':
    case 'reflect':
      return everywhere(instruction, ANYTHING, (values[0]!.type.kind === 'matrix' ? b : a).isDirection);
    default:
  }
  if (!hasRule(builtin))
    return everywhere(instruction, scalarOf(instruction.type) === 'bool' ? between(0, 1) : ANYTHING);
  const components = a.components.map((one, index) =>
    builtin === 'mul' && isSquare
      ? squared(one)
      : intervalOf(builtin, one, b?.components[index], operands[2]?.components[index]),
  );
  // An integer's division rounds towards zero.
  const isTruncated = builtin === 'div' && scalarOf(instruction.type) !== 'f32';
  return known(
    isTruncated ? components.map(({ min, max }) => between(Math.trunc(min), Math.trunc(max))) : components,
    staysDirection(instruction, operands),
  );
}

/** Between a point of the mesh and one that the host gives, such as the eye or a lamp. */
function isOffset({ operands }: Apply, facts: readonly Known[]): boolean {
  // A vertex stage computes its own point, so there only the host's point is a plain read.
  const isInHostBlock = (value: Value, position: number): boolean =>
    value.op === 'load' &&
    value.variable.space === 'uniform' &&
    facts[position]!.components.every(({ min, isNonZero }) => isNonZero && min === -Infinity);
  return facts[0]!.components.length >= 3 && (operands.every(isFromHost) || operands.some(isInHostBlock));
}

function staysDirection(instruction: Apply, [a, b, c]: readonly Known[]): boolean {
  const scales = (direction: Known, factor: Known): boolean =>
    direction.isDirection && factor.components.every(({ isNonZero }) => isNonZero);
  switch (instruction.builtin) {
    case 'neg':
    case 'abs':
    case 'div':
      return a!.isDirection;
    case 'mul':
      return scales(a!, b!) || scales(b!, a!);
    case 'sub':
      return isOffset(instruction, [a!, b!]);
    case 'select':
      return b!.isDirection && c!.isDirection;
    default:
      return false;
  }
}
