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
import { isWithin, RANGE_RULES, sizesOf, spanOf, unionOf, type Range } from './range-rules.js';
import { componentCount, scalarOf, type Scalar } from './types.js';
import { walk } from './walk.js';

export * from './range-rules.js';

export const SCALAR_RANGES: Readonly<Record<Scalar, Range>> = {
  bool: [0, 1],
  i32: [-(2 ** 31), 2 ** 31 - 1],
  u32: [0, 2 ** 32 - 1],
  f32: [-Infinity, Infinity],
};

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

/** It takes a rule from the table only where a GPU's result is exact, or has a small relative error. */
function rangeOfResult(operation: Apply, [a = UNUSED, b = UNUSED, c = UNUSED]: readonly Range[]): Range | undefined {
  const { builtin, type } = operation;
  switch (builtin) {
    case 'min':
    case 'max':
    case 'clamp':
    case 'select':
    case 'fract':
    case 'step':
    case 'smoothstep':
    case 'bitAnd':
      return RANGE_RULES[builtin](a, b, c);
    case 'toI32':
    case 'toU32':
      return RANGE_RULES.toI32(a);
    case 'toF32':
      return loosened(a, operation);
    case 'floor':
    case 'ceil':
    case 'trunc':
    case 'roundEven':
      // In half precision, the operand may round to the next whole number first.
      return RANGE_RULES.roundEven(a);
    case 'sign':
      return [-1, 1];
    default:
      if (scalarOf(type) === 'f32') return loosened(rangeOfFloat(operation, a, b, c), operation);
      return scalarOf(type) === 'bool' ? undefined : rangeOfInteger(builtin, a, b);
  }
}

/** Room for rounding, for operations that a compiler fuses, and for half precision. */
const SLACK = 2 ** -9;

/** Rounding never changes a sign. A GPU may flush a subnormal number to zero, or round it by a fixed step. */
function loosened(range: Range | undefined, { relaxed }: Apply): Range | undefined {
  const [smallest, step] = relaxed ? [2 ** -14, 2 ** -24] : [2 ** -126, 2 ** -149];
  const below = (bound: number): number =>
    bound < 0 ? Math.min(bound * (1 + SLACK), bound - step) : bound < smallest ? 0 : bound * (1 - SLACK);
  return range && [below(range[0]), 0 - below(-range[1])];
}

function rangeOfFloat({ builtin, operands }: Apply, a: Range, b: Range, c: Range): Range | undefined {
  switch (builtin) {
    case 'add':
    case 'sub':
    case 'neg':
    case 'abs':
    case 'sin':
    case 'cos':
    case 'exp':
    case 'exp2':
    case 'fwidth':
      return RANGE_RULES[builtin](a, b);
    case 'mul':
    case 'dot': {
      const [min, max] = operands[0] === operands[1] ? RANGE_RULES.mul(sizesOf(a), sizesOf(a)) : RANGE_RULES.mul(a, b);
      const terms = builtin === 'dot' ? componentCount(operands[0]!.type) : 1;
      return [min * terms, max * terms];
    }
    case 'div':
      return b[0] > 0 || b[1] < 0 ? RANGE_RULES.div(a, b) : undefined;
    case 'mix': {
      // A GPU may take `a + t * (b - a)`, whose error goes with the larger end.
      const [min, max] = unionOf([a, b]);
      const error = SLACK * Math.max(-min, max);
      return isWithin(c, [0, 1]) ? [min < 0 ? min - error : Math.max(min - error, 0), max + error] : undefined;
    }
    case 'tanh':
    case 'normalize':
      return [-1, 1];
    case 'sqrt':
      return a[0] >= 0 ? RANGE_RULES.sqrt(a) : [0, Infinity];
    case 'pow':
      return a[0] >= 0 ? [0, Infinity] : undefined;
    case 'inversesqrt':
    case 'length':
    case 'distance':
      return [0, Infinity];
    default:
      return undefined;
  }
}

function rangeOfInteger(builtin: Apply['builtin'], a: Range, b: Range): Range | undefined {
  const shift = isWithin(b, [0, 31]) ? RANGE_RULES.exp2(b) : undefined;
  switch (builtin) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'neg':
    case 'abs':
      return RANGE_RULES[builtin](a, b);
    case 'div':
      return b[0] > 0 ? RANGE_RULES.trunc(RANGE_RULES.div(a, b)) : undefined;
    case 'rem':
    case 'mod':
      return b[0] > 0 ? [builtin === 'rem' && a[0] < 0 ? 1 - b[1] : 0, b[1] - 1] : undefined;
    case 'shiftLeft':
      return shift && a[0] >= 0 ? RANGE_RULES.mul(a, shift) : undefined;
    case 'shiftRight':
      return shift && RANGE_RULES.floor(RANGE_RULES.div(a, shift));
    default:
      return undefined;
  }
}
