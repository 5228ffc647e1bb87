/** Bounds on values, which hold for every component, on every path and for every input. */

import {
  isInstruction,
  type Apply,
  type Block,
  type Instruction,
  type Load,
  type Loop,
  type Value,
} from './instructions.js';
import { componentCount, scalarOf, type Scalar } from './types.js';
import { walk } from './walk.js';

export type Range = readonly [min: number, max: number];

export const SCALAR_RANGES: Readonly<Record<Scalar, Range>> = {
  bool: [0, 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
  f32: [-Infinity, Infinity],
};

export const isWithin = ([min, max]: Range, [lowest, highest]: Range): boolean => min >= lowest && max <= highest;

export function spanOf(numbers: readonly number[]): Range {
  let min = Infinity;
  let max = -Infinity;
  for (const number of numbers) {
    min = Math.min(min, number);
    max = Math.max(max, number);
  }
  return [min, max];
}

export function unionOf(ranges: readonly Range[]): Range {
  let min = Infinity;
  let max = -Infinity;
  for (const range of ranges) {
    min = Math.min(min, range[0], range[1]);
    max = Math.max(max, range[0], range[1]);
  }
  return [min, max];
}

/** With `components`, the range of those alone. */
export type RangeOfLoad = (load: Load, components?: readonly number[]) => Range | undefined;

const FOLLOWED = new Set<Instruction['op']>(['extract', 'swizzle', 'pick', 'construct', 'apply']);

/** It works out only what it is asked. */
export class Ranges {
  private readonly known = new Map<Value, Range | undefined>();
  private readonly countsByIndex = new Map<Value, Value>();
  /** The body, until the first index is asked about. */
  private unread: Block;

  /** `rangeOfLoad` brings in what is declared about uniforms. */
  constructor(
    body: Block,
    private readonly rangeOfLoad: RangeOfLoad = () => undefined,
  ) {
    this.unread = body;
  }

  /** For a loop that is not in the body, before its index is asked about. */
  enter({ index, operands: [count] }: Loop): void {
    this.countsByIndex.set(index, count!);
  }

  of(value: Value): Range {
    if (value.op === 'constant') return spanOf(value.components);
    return this.bounded(value) ?? SCALAR_RANGES[scalarOf(value.type)];
  }

  /** Whether an integer operation is known not to wrap around. */
  cannotOverflow(operation: Apply): boolean {
    return this.bounded(operation) !== undefined;
  }

  /** Inputs come first, from a stack of its own, since a chain can be too long to recurse. */
  private bounded(root: Value): Range | undefined {
    const pending = this.known.has(root) ? [] : [root];
    for (let value = pending.at(-1); value; value = pending.at(-1)) {
      const unknown = this.inputsOf(value).find((input) => input.op !== 'constant' && !this.known.has(input));
      if (unknown) pending.push(unknown);
      else this.known.set(pending.pop()!, this.compute(value));
    }
    return this.known.get(root);
  }

  private countOf(value: Value): Value | undefined {
    if (value.op !== 'parameter') return undefined;
    walk(this.unread, (instruction) => instruction.op === 'loop' && this.enter(instruction));
    this.unread = [];
    return this.countsByIndex.get(value);
  }

  private inputsOf(value: Value): readonly Value[] {
    const count = this.countOf(value);
    if (count) return [count];
    return isInstruction(value) && FOLLOWED.has(value.op) ? value.operands : [];
  }

  private compute(value: Value): Range | undefined {
    const count = this.countOf(value);
    if (count) return [0, Math.max(this.of(count)[1] - 1, 0)];
    const range = isInstruction(value) && value.type.kind === 'vector' ? this.unwrapped(value) : undefined;
    return range && isWithin(range, SCALAR_RANGES[scalarOf(value.type)]) ? range : undefined;
  }

  private ofPart(whole: Value, components?: readonly number[]): Range | undefined {
    if (whole.type.kind !== 'vector') return undefined;
    return whole.op === 'load' ? this.rangeOfLoad(whole, components) : this.of(whole);
  }

  /** The bounds of a result as if integers had no limit. */
  private unwrapped(instruction: Instruction): Range | undefined {
    switch (instruction.op) {
      case 'load':
        return this.rangeOfLoad(instruction);
      case 'extract':
        return this.ofPart(instruction.operands[0]!, [instruction.index]);
      case 'swizzle':
        return this.ofPart(instruction.operands[0]!, instruction.components);
      case 'pick':
        return this.ofPart(instruction.operands[0]!);
      case 'construct':
        return unionOf(instruction.operands.map((operand) => this.of(operand)));
      case 'apply':
        return rangeOfResult(
          instruction,
          instruction.operands.map((operand) => this.of(operand)),
        );
      default:
        return undefined;
    }
  }
}

const UNUSED: Range = [0, 0];

/** An infinite bound is never reached, so zero times it is zero. */
const cornersOf = (a: Range, b: Range, combine: (x: number, y: number) => number): Range =>
  spanOf([combine(a[0], b[0]) || 0, combine(a[0], b[1]) || 0, combine(a[1], b[0]) || 0, combine(a[1], b[1]) || 0]);

function rangeOfResult(operation: Apply, [a = UNUSED, b = UNUSED, c = UNUSED]: readonly Range[]): Range | undefined {
  const { builtin, type } = operation;
  const corners: Corners = (combine) => cornersOf(a, b, combine);
  switch (builtin) {
    case 'min':
      return corners(Math.min);
    case 'max':
      return corners(Math.max);
    case 'clamp':
      return [Math.min(Math.max(a[0], b[0]), c[0]), Math.min(Math.max(a[1], b[1]), c[1])];
    case 'select':
      return unionOf([b, c]);
    case 'toI32':
    case 'toU32':
      return [Math.trunc(a[0]), Math.trunc(a[1])];
    case 'toF32':
      return loosened(a, operation);
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'roundEven':
      return [Math.floor(a[0]), Math.ceil(a[1])];
    case 'fract':
    case 'step':
    case 'smoothstep':
      return [0, 1];
    case 'sign':
      return [-1, 1];
    default:
      if (scalarOf(type) === 'f32') return loosened(rangeOfFloat(operation, a, b, c), operation);
      return scalarOf(type) === 'bool' ? undefined : rangeOfExact(builtin, a, b, corners);
  }
}

type Corners = (combine: (x: number, y: number) => number) => Range;

/** Room for rounding, for operations that a compiler fuses, and for half precision. */
const SLACK = 2 ** -9;

/** Rounding never changes a sign, but a GPU may flush what is tiny to zero. */
function loosened(range: Range | undefined, { relaxed }: Apply): Range | undefined {
  const smallest = relaxed ? 2 ** -14 : 2 ** -126;
  const below = (bound: number): number =>
    bound < 0 ? bound * (1 + SLACK) : bound < smallest ? 0 : bound * (1 - SLACK);
  return range && [below(range[0]), 0 - below(-range[1])];
}

/** The least and the greatest absolute value. */
export const sizesOf = ([min, max]: Range): Range => [Math.max(min, -max, 0), Math.max(-min, max)];

function rangeOfFloat({ builtin, operands }: Apply, a: Range, b: Range, c: Range): Range | undefined {
  const isSquare = operands[0] === operands[1];
  const [least, greatest] = sizesOf(a);
  const count = componentCount(operands[0]!.type);
  switch (builtin) {
    case 'add':
      return [a[0] + b[0], a[1] + b[1]];
    case 'sub':
      return [a[0] - b[1], a[1] - b[0]];
    case 'mul':
    case 'dot': {
      const [min, max] = isSquare ? [least ** 2, greatest ** 2] : cornersOf(a, b, (x, y) => x * y);
      return builtin === 'dot' ? [min * count, max * count] : [min, max];
    }
    case 'div':
      return b[0] > 0 || b[1] < 0 ? cornersOf(a, b, (x, y) => x / y) : undefined;
    case 'neg':
      return [-a[1], -a[0]];
    case 'abs':
      return [least, greatest];
    case 'mix': {
      // A GPU may take `a + t * (b - a)`, whose error goes with the larger end.
      const [min, max] = unionOf([a, b]);
      const error = SLACK * Math.max(-min, max);
      return isWithin(c, [0, 1]) ? [min < 0 ? min - error : Math.max(min - error, 0), max + error] : undefined;
    }
    case 'sin':
    case 'cos':
    case 'tanh':
    case 'normalize':
      return [-1, 1];
    case 'exp':
      return [Math.exp(a[0]), Math.exp(a[1])];
    case 'exp2':
      return [2 ** a[0], 2 ** a[1]];
    case 'sqrt':
      return a[0] >= 0 ? [Math.sqrt(a[0]), Math.sqrt(a[1])] : [0, Infinity];
    case 'pow':
      return a[0] >= 0 ? [0, Infinity] : undefined;
    case 'inversesqrt':
    case 'length':
    case 'distance':
    case 'fwidth':
      return [0, Infinity];
    default:
      return undefined;
  }
}

function rangeOfExact(builtin: Apply['builtin'], a: Range, b: Range, corners: Corners): Range | undefined {
  const isShift = isWithin(b, [0, 31]);
  switch (builtin) {
    case 'add':
      return corners((x, y) => x + y);
    case 'sub':
      return corners((x, y) => x - y);
    case 'mul':
      return corners((x, y) => x * y);
    case 'neg':
      return [-a[1], -a[0]];
    case 'abs':
      return [0, Math.max(-a[0], a[1])];
    case 'div':
      return b[0] > 0 ? corners((x, y) => Math.trunc(x / y)) : undefined;
    case 'rem':
    case 'mod':
      return b[0] > 0 ? [builtin === 'rem' && a[0] < 0 ? 1 - b[1] : 0, b[1] - 1] : undefined;
    case 'bitAnd':
      return a[0] >= 0 || b[0] >= 0
        ? [0, Math.min(a[0] >= 0 ? a[1] : Infinity, b[0] >= 0 ? b[1] : Infinity)]
        : undefined;
    case 'shiftLeft':
      return isShift && a[0] >= 0 ? corners((x, y) => x * 2 ** y) : undefined;
    case 'shiftRight':
      return isShift ? corners((x, y) => Math.floor(x / 2 ** y)) : undefined;
    default:
      return undefined;
  }
}
