/**
 * Decides which results may be rounded differently. A result may if it only reaches a colour that is displayed, and all
 * such changes together stay within 2⁻¹⁰ of that colour (or of 1, if the colour is smaller).
 *
 * Everything else stays exact: any value that reaches a test, an integer, a sample, a derivative, a call, half
 * precision, a later iteration or another stage. `41 * (1 / 41)` is less than 1, and each of those could magnify that
 * difference.
 */

import {
  instructionsOf,
  interfaceOf,
  isInstruction,
  scalarOf,
  sizesOf,
  walk,
  type Apply,
  type Block,
  type Instruction,
  type Module,
  type Pass,
  type Range,
  type Ranges,
  type RecordableShader,
  type Value,
  type Variable,
} from '@mordant/ir';
import { SLOPES, type Gain } from './slopes.js';

/** Whether the pass's output is only displayed: no later pass and no coverage test reads it. */
export const isOnlySeen = ({ kind }: RecordableShader, { state }: Pass): boolean =>
  kind !== 'post-steps' && kind !== 'bake' && !state.alphaToCoverage;

/**
 * Errors are counted in roundings of the colour, 2⁻²³ each. A reordered operation is off by at most four times its
 * count. Each value has a limit too, so that one sensitive value cannot use up the whole budget.
 */
const TOTAL = 2 ** 11;
const MAX_EACH = 2 ** 9;

const NONE: Gain = { absolute: 0, relative: 0 };
const COLOR: Gain = { absolute: 1, relative: 1 };

/** These only move components. */
const MOVES = new Set<Instruction['op']>(['construct', 'extract', 'swizzle']);

export class ErrorBudget {
  private readonly gains = new Map<Value | Variable, Gain>();
  private readonly tolerant = new Set<Value>();
  private left = TOTAL;

  /** The analysis runs backwards, so that it sees all the users of a value before the value itself. */
  constructor(
    module: Module,
    private readonly ranges: Ranges,
  ) {
    const colors = interfaceOf(module).outputs.filter(({ slot }) => typeof slot === 'number');
    // A pass with several render targets writes data for a later pass.
    for (const output of interfaceOf(module).outputs)
      this.add(output, colors.length === 1 && output === colors[0] ? COLOR : {});
    const carried = carriedStores(module.body);

    for (const instruction of instructionsOf(module.body).toReversed()) {
      const gains = carried.has(instruction) ? [] : this.ofOperands(instruction);
      instruction.operands.forEach((operand, position) => isInstruction(operand) && this.add(operand, gains[position]));
    }
  }

  /** Whether the value's last bits may change. */
  tolerates(value: Value): boolean {
    return this.tolerant.has(value);
  }

  /** Lets a value be off by one rounding error of a number of this size, if the budget has room for it. */
  allowRoundingOf(size: number, value: Value): boolean {
    return this.spend(size * this.gainOf(value).absolute);
  }

  private spend(roundings: number): boolean {
    const fits = roundings <= Math.min(MAX_EACH, this.left);
    if (fits) this.left -= roundings;
    return fits;
  }

  private gainOf(subject: Value | Variable): Gain {
    return this.gains.get(subject) ?? NONE;
  }

  /** Where the value's range is known, each kind of gain bounds the other. */
  private add(subject: Value | Variable, { absolute = Infinity, relative = Infinity }: Partial<Gain> = {}): void {
    const isBounded = 'op' in subject && Math.min(absolute, relative) < Infinity;
    const [least, greatest] = isBounded ? sizesOf(this.ranges.of(subject)) : [0, Infinity];
    const before = this.gainOf(subject);
    this.gains.set(subject, {
      absolute: before.absolute + tighter(absolute, relative / least),
      relative: before.relative + tighter(relative, absolute * greatest),
    });
  }

  private ofOperands(instruction: Instruction): readonly (Partial<Gain> | undefined)[] {
    const { op, operands } = instruction;
    const gain = this.gainOf(instruction);
    if (op === 'apply') return this.throughBuiltin(instruction, gain);
    if (op === 'store') return [...operands.slice(1).map(() => undefined), this.gainOf(instruction.variable)];
    if (op === 'load') this.add(instruction.variable, gain);
    // A gain is for an error in every component at once, so a repeated part counts once.
    return MOVES.has(op) ? operands.map((part, position) => (operands.indexOf(part) === position ? gain : NONE)) : [];
  }

  /** A changed operand also changes how the result rounds, which counts too: adding 2²³ rounds to a whole number. */
  private throughBuiltin(operation: Apply, { absolute, relative: given }: Gain): readonly Partial<Gain>[] {
    const slope = SLOPES[operation.builtin];
    // Slopes hold only for small errors, however much a later factor shrinks them.
    const relative = Math.max(given, 1);
    if (operation.relaxed || operation.precise || scalarOf(operation.type) !== 'f32' || !this.spend(relative))
      return [];
    this.tolerant.add(operation);
    const ranges = operation.operands.map((operand) => this.ranges.of(operand)) as [Range, Range, Range];
    return slope?.({ absolute, relative }, ...ranges) ?? [];
  }
}

/** Zero times infinity is NaN, which bounds nothing. */
const tighter = (a: number, b: number): number =>
  Math.min(Number.isNaN(a) ? Infinity : a, Number.isNaN(b) ? Infinity : b);

/** The stores that a later iteration may read. Every iteration multiplies an error in them by its slope. */
function carriedStores(block: Block, carried = new Set<Instruction>()): Set<Instruction> {
  for (const instruction of block) {
    if (instruction.op === 'if') for (const arm of instruction.blocks) carriedStores(arm, carried);
    if (instruction.op !== 'loop') continue;
    const read = new Set<Variable>();
    walk([instruction], (inner) => inner.op === 'load' && read.add(inner.variable));
    walk([instruction], (inner) => inner.op === 'store' && read.has(inner.variable) && carried.add(inner));
  }
  return carried;
}
