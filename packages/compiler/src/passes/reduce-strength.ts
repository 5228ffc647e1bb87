/**
 * Reshapes arithmetic that mixes parameters with per-pixel values, so that more of it depends on parameters alone.
 * It pays only if that part is then hoisted.
 */

import {
  filled,
  InstructionMap,
  isInstruction,
  Ranges,
  rewrite,
  scalarOf,
  walk,
  type Apply,
  type Block,
  type Builder,
  type BuiltinName,
  type Instruction,
  type Module,
  type ParameterBlock,
  type Value,
} from '@mordant/ir';
import { ParameterRates } from '../analyses/parameter-rates.js';
import { declaredRanges } from '../analyses/parameter-reads.js';
import { sourcesOf } from '../analyses/sources.js';

/** Factors that are multiplied in another order must be known not to overflow on the way. */
const MAX_FACTOR = 2 ** 24;

/** `(x - a) * b` as `x * b - a * b` is off by up to an ulp of `a * b`, which this keeps to 2^-16. */
const MAX_OFFSET = 256;

/** That error may flip a sign, so it is allowed only in the operand of a function that is smooth and defined everywhere. */
const TOLERANT = new Set<BuiltinName>(['exp', 'exp2', 'sin', 'cos', 'clamp']);

const MAX_CHAIN = 8;

/** `x * scale + offset`, where only `x` varies. `steps` is how many instructions it takes as written. */
interface Affine {
  readonly x: Value;
  readonly scale: Value | undefined;
  readonly offset: Value | undefined;
  readonly steps: number;
}

/** These turn the last bit into a whole step: `floor(41 * (1 / 41))` is 0. So nothing that leads to one is reordered. */
// prettier-ignore
const ROUNDING = new Set<BuiltinName>([
  'floor', 'ceil', 'trunc', 'roundEven', 'fract', 'mod', 'rem', 'toI32', 'toU32', 'eq', 'ne',
]);

const roundsFloats = (instruction: Instruction): boolean =>
  instruction.op === 'apply' && ROUNDING.has(instruction.builtin) && scalarOf(instruction.operands[0]!.type) === 'f32';

/** Only the entry point reads parameters. What may run in half precision is left alone: the bounds above are for floats. */
export function reduceStrength(module: Module, block: ParameterBlock): Block {
  const reducer = new Reducer(module.body, block);
  const rounded = sourcesOf(module, roundsFloats);
  return rewrite(module.body, (instruction, rewriter, original) => {
    if (instruction.op === 'loop') reducer.ranges.enter(instruction);
    const isCandidate =
      instruction.op === 'apply' &&
      !instruction.relaxed &&
      scalarOf(instruction.type) === 'f32' &&
      !reducer.rates.of(instruction) &&
      !rounded.has(original);
    const result = (isCandidate && reducer.reduce(rewriter, instruction)) || rewriter.keep(instruction);
    reducer.adopt(result, original);
    return result;
  });
}

class Reducer {
  readonly rates: ParameterRates;
  readonly ranges: Ranges;
  private readonly useCounts = new InstructionMap<number>();

  constructor(body: Block, block: ParameterBlock) {
    this.rates = new ParameterRates(block);
    this.ranges = new Ranges([], declaredRanges(block));
    walk(body, ({ operands }) => {
      for (const operand of operands)
        if (isInstruction(operand)) this.useCounts.set(operand, (this.useCounts.get(operand) ?? 0) + 1);
    });
  }

  adopt(result: Value, original: Value): void {
    if (isInstruction(result)) this.useCounts.set(result, this.useCounts.get(original) ?? 0);
    // Asked in program order, so that it never recurses far.
    this.rates.of(result);
  }

  reduce(builder: Builder, { builtin, operands, type, name }: Apply): Value | undefined {
    const [a, b, c] = operands as readonly [Value, Value, Value];
    const number = (value: number): Value => filled(type, Math.fround(value));
    let result: Value | undefined;
    // A GPU divides by multiplying with the reciprocal, and takes exp as exp2, so those are within its own error.
    if (builtin === 'div' && this.rates.isHoistable(b))
      result = this.product(builder, a, builder.apply('div', number(1), b), true);
    else if (builtin === 'mul')
      result = this.rates.of(a) ? this.product(builder, b, a, false) : this.product(builder, a, b, false);
    else if (
      builtin === 'smoothstep' &&
      a !== b &&
      this.rates.of(a) &&
      this.rates.of(b) &&
      [a, b].some((edge) => this.rates.isHoistable(edge))
    ) {
      const along = builder.apply(
        'mul',
        builder.apply('sub', c, a),
        builder.apply('div', number(1), builder.apply('sub', b, a)),
      );
      const t = builder.apply('clamp', this.collapsed(builder, along) ?? along, number(0), number(1));
      result = builder.apply(
        'mul',
        builder.apply('mul', t, t),
        builder.apply('sub', number(3), builder.apply('mul', number(2), t)),
      );
    } else if (TOLERANT.has(builtin) && this.isChainOverParameters(a)) {
      const operand = this.collapsed(builder, builtin === 'exp' ? builder.apply('mul', a, number(Math.LOG2E)) : a);
      result = operand && builder.apply(builtin === 'exp' ? 'exp2' : builtin, operand, ...operands.slice(1));
    }
    if (result) builder.name(result, name);
    return result;
  }

  /** `x * factor`, joined with a factor that `x` already has. */
  private product(builder: Builder, x: Value, factor: Value, isNew: boolean): Value | undefined {
    const link = this.rates.of(factor) ? this.linkOf(x) : undefined;
    const joins =
      link?.builtin === 'mul' &&
      [link.known, factor].some((one) => this.rates.isHoistable(one)) &&
      [link.known, factor].every((one) => this.isBounded(one, MAX_FACTOR));
    if (joins) return builder.apply('mul', link.varying, builder.apply('mul', link.known, factor));
    return isNew ? builder.apply('mul', x, factor) : undefined;
  }

  /** One step of a chain: a varying value, used nowhere else, and one that the host knows. */
  private linkOf(
    value: Value,
  ): { builtin: BuiltinName; varying: Value; known: Value; knownIsFirst: boolean } | undefined {
    if (
      value.op !== 'apply' ||
      value.relaxed ||
      (this.useCounts.get(value) ?? 1) > 1 ||
      !['add', 'sub', 'mul', 'neg'].includes(value.builtin)
    )
      return undefined;
    const [first, second = filled(value.type, -1)] = value.operands as readonly [Value, Value?];
    const knownIsFirst = this.rates.of(first) !== undefined;
    const [known, varying] = knownIsFirst ? [first, second] : [second, first];
    return this.rates.of(known) && !this.rates.of(varying)
      ? { builtin: value.builtin === 'neg' ? 'mul' : value.builtin, varying, known, knownIsFirst }
      : undefined;
  }

  private isChainOverParameters(value: Value, depth = 0): boolean {
    const link = depth < MAX_CHAIN ? this.linkOf(value) : undefined;
    return (
      link !== undefined && (this.rates.isHoistable(link.known) || this.isChainOverParameters(link.varying, depth + 1))
    );
  }

  /** The chain as one multiply-add, if that is shorter. */
  private collapsed(builder: Builder, value: Value): Value | undefined {
    const { x, scale, offset, steps } = this.affineOf(builder, value, 0);
    if (steps < 2) return undefined;
    const scaled = scale ? builder.apply('mul', x, scale) : x;
    return offset ? builder.apply('add', scaled, offset) : scaled;
  }

  private affineOf(builder: Builder, value: Value, depth: number): Affine {
    const link = depth < MAX_CHAIN ? this.linkOf(value) : undefined;
    const itself: Affine = { x: value, scale: undefined, offset: undefined, steps: 0 };
    if (!link) return itself;
    const inner = this.affineOf(builder, link.varying, depth + 1);
    const extended = extend(builder, inner, link);
    const isSafe = (form: Affine): boolean =>
      this.isBounded(form.scale, MAX_FACTOR) && this.isBounded(form.offset, MAX_OFFSET);
    if (
      isSafe(inner) &&
      isSafe(extended) &&
      this.isBounded(link.known, link.builtin === 'mul' ? MAX_FACTOR : MAX_OFFSET)
    )
      return extended;
    return itself;
  }

  private isBounded(value: Value | undefined, limit: number): boolean {
    return !value || this.ranges.of(value).every((bound) => Math.abs(bound) <= limit);
  }
}

function extend(
  builder: Builder,
  { x, scale, offset, steps }: Affine,
  { builtin, known, knownIsFirst }: { builtin: BuiltinName; known: Value; knownIsFirst: boolean },
): Affine {
  const times = (value: Value | undefined, factor: Value): Value | undefined =>
    value && builder.apply('mul', value, factor);
  if (builtin === 'mul')
    return { x, scale: times(scale, known) ?? known, offset: times(offset, known), steps: steps + 1 };
  // An addition that follows a multiplication is already fused with it.
  const after = scale && !offset ? steps : steps + 1;
  const start = offset ?? filled(x.type, 0);
  if (builtin === 'add' || !knownIsFirst)
    return { x, scale, offset: builder.apply(builtin, start, known), steps: after };
  const minusOne = filled(x.type, -1);
  return { x, scale: times(scale, minusOne) ?? minusOne, offset: builder.apply('sub', known, start), steps: after };
}
