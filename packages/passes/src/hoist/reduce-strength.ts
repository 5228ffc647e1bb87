/**
 * Strength reduction and reassociation: rearranges arithmetic that mixes parameters with per-pixel values, so that more
 * of it depends on parameters alone. That pays only if the new part is then hoisted. This is the only pass that changes
 * how results round, and it does so only where the `ErrorBudget` allows.
 */

import {
  filled,
  InstructionMap,
  isInstruction,
  Ranges,
  rewrite,
  scalarOf,
  sizesOf,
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
import { ErrorBudget } from '../analyses/error-budget.js';
import { ParameterRates } from '../analyses/parameter-rates.js';
import { knownRanges } from '../analyses/parameter-reads.js';

/** Numbers that are multiplied in another order must be known not to overflow on the way. */
const MAX_FACTOR = 2 ** 24;

const MAX_CHAIN = 8;

/** One step of a chain: a varying value, used nowhere else, and one that the host knows. */
interface Link {
  readonly builtin: BuiltinName;
  readonly varying: Value;
  readonly known: Value;
  readonly knownIsFirst: boolean;
}

/** `x * scale + offset`, where only `x` varies. `steps` is how many instructions it takes as written. */
interface Affine {
  readonly x: Value;
  readonly scale: Value | undefined;
  readonly offset: Value | undefined;
  readonly steps: number;
}

type Reduction = (reducer: Reducer, builder: Builder, operation: Apply) => Value | undefined;

const ofMultiplyAdd: Reduction = (reducer, builder, { builtin, operands: [chain, ...rest] }) => {
  const operand = reducer.collapsed(builder, chain!);
  return operand && builder.apply(builtin, operand, ...rest);
};

export const REDUCTIONS: Partial<Record<BuiltinName, Reduction>> = {
  div(reducer, builder, { operands: [x, divisor], type }) {
    if (!reducer.rates.isHoistable(divisor!)) return undefined;
    const reciprocal = builder.apply('div', filled(type, 1), divisor!);
    return reducer.joined(builder, x!, reciprocal) ?? builder.apply('mul', x!, reciprocal);
  },
  mul: (reducer, builder, { operands: [a, b] }) =>
    reducer.rates.of(a!) ? reducer.joined(builder, b!, a!) : reducer.joined(builder, a!, b!),
  // A GPU computes `exp(x)` as `exp2(x * log2(e))`, and that factor can join the chain.
  exp(reducer, builder, { operands: [chain], type }) {
    const operand = reducer.collapsed(builder, chain!, filled(type, Math.fround(Math.LOG2E)));
    return operand && builder.apply('exp2', operand);
  },
  exp2: ofMultiplyAdd,
  sin: ofMultiplyAdd,
  cos: ofMultiplyAdd,
  clamp: ofMultiplyAdd,
};

/** Use it only on a fragment stage whose colour is only displayed. Only the entry point reads parameters. */
export function reduceStrength(module: Module, block: ParameterBlock): Block {
  const reducer = new Reducer(module, block);
  return rewrite(module.body, (instruction, rewriter, original) => {
    const reduced = instruction.op === 'apply' ? reducer.reduce(rewriter, instruction, original) : undefined;
    const result = reduced ?? rewriter.keep(instruction);
    reducer.adopt(result, original);
    return result;
  });
}

class Reducer {
  readonly rates: ParameterRates;
  private readonly ranges: Ranges;
  private readonly budget: ErrorBudget;
  private readonly useCounts = new InstructionMap<number>();
  /** What each value stands for in the module that was analysed. */
  private readonly originals = new InstructionMap<Instruction>();

  constructor(module: Module, block: ParameterBlock) {
    this.rates = new ParameterRates(block);
    this.ranges = new Ranges(module.body, knownRanges(block, module));
    this.budget = new ErrorBudget(module, this.ranges);
    walk(module.body, ({ operands }) => {
      for (const operand of operands)
        if (isInstruction(operand)) this.useCounts.set(operand, (this.useCounts.get(operand) ?? 0) + 1);
    });
  }

  adopt(result: Value, original: Instruction): void {
    if (isInstruction(result)) this.originals.set(result, original);
    // Rates are computed in program order, which keeps the recursion shallow.
    this.rates.of(result);
  }

  reduce(builder: Builder, operation: Apply, original: Instruction): Value | undefined {
    const isCandidate =
      scalarOf(operation.type) === 'f32' && this.budget.tolerates(original) && !this.rates.of(operation);
    const result = isCandidate ? REDUCTIONS[operation.builtin]?.(this, builder, operation) : undefined;
    if (result) builder.name(result, operation.name);
    return result;
  }

  /** `x * factor`, joined with a factor that `x` already has. */
  joined(builder: Builder, x: Value, factor: Value): Value | undefined {
    const link = this.rates.of(factor) ? this.linkOf(x) : undefined;
    const joins =
      link?.builtin === 'mul' &&
      [link.known, factor].some((one) => this.rates.isHoistable(one)) &&
      [link.known, factor].every((one) => this.sizeOf(one) <= MAX_FACTOR);
    return joins ? builder.apply('mul', link.varying, builder.apply('mul', link.known, factor)) : undefined;
  }

  /** Rewrites a chain over parameters, times `factor` if there is one, as one multiply-add, if that is shorter. */
  collapsed(builder: Builder, chain: Value, factor?: Value): Value | undefined {
    if (!this.isChainOverParameters(chain)) return undefined;
    const form = this.affineOf(builder, chain, 0);
    const { x, scale, offset, steps } = factor
      ? extend(builder, form, { builtin: 'mul', known: factor, knownIsFirst: false })
      : form;
    if (steps < 2) return undefined;
    const scaled = scale ? builder.apply('mul', x, scale) : x;
    return offset ? builder.apply('add', scaled, offset) : scaled;
  }

  private linkOf(value: Value): Link | undefined {
    const original = this.originals.get(value);
    if (
      value.op !== 'apply' ||
      !['add', 'sub', 'mul', 'neg'].includes(value.builtin) ||
      !original ||
      !this.budget.tolerates(original) ||
      this.useCounts.get(original) !== 1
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

  /** `(x - a) * b` as `x * b - a * b` is off by a rounding of `a`, even where `x - a` is exactly 0. */
  private affineOf(builder: Builder, value: Value, depth: number): Affine {
    const link = depth < MAX_CHAIN ? this.linkOf(value) : undefined;
    const itself: Affine = { x: value, scale: undefined, offset: undefined, steps: 0 };
    if (!link) return itself;
    if (link.builtin !== 'mul' && !this.budget.allowRoundingOf(2 * this.sizeOf(link.known), this.originals.get(value)!))
      return itself;
    const extended = extend(builder, this.affineOf(builder, link.varying, depth + 1), link);
    return [extended.scale, extended.offset].every((part) => !part || this.sizeOf(part) <= MAX_FACTOR)
      ? extended
      : itself;
  }

  private sizeOf(value: Value): number {
    return sizesOf(this.ranges.of(value))[1];
  }
}

function extend(
  builder: Builder,
  { x, scale, offset, steps }: Affine,
  { builtin, known, knownIsFirst }: Omit<Link, 'varying'>,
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
