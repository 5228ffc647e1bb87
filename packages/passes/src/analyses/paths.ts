/** Adds weights up along the shortest and the longest path through a body. */

import { Ranges, type Block, type Instruction, type Loop, type Range, type RangeOfLoad } from '@mordant/ir';

/** One count for each kind of thing. The shorter of two paths is the one whose counts have the lower sum. */
export type Tally = readonly number[];

/** A count that has no known bound is `Infinity`. */
export type Extent = readonly [shortest: Tally, longest: Tally];

/** The ways in which control can leave a block, each with the cost of getting there. */
type Outcomes = Partial<Record<'through' | 'continue' | 'break' | 'discard', Extent | undefined>>;

/** A bound this large only reflects the range of an int, perhaps after a division, so it counts as no bound. */
const UNBOUNDED = 2 ** 24;

const JUMPS = ['continue', 'break', 'discard'] as const;

export const totalOf = (tally: Tally): number => tally.reduce((sum, count) => sum + count, 0);

export const addTallies = (a: Tally, b: Tally): Tally => a.map((count, kind) => count + b[kind]!);

/** A count of zero stays zero, even if the number of iterations has no bound. */
const scaled = (tally: Tally, iterations: number): Tally =>
  tally.map((count) => (count === 0 || iterations === 0 ? 0 : count * iterations));

const either = (a: Extent | undefined, b: Extent | undefined): Extent | undefined =>
  a && b ? [totalOf(a[0]) <= totalOf(b[0]) ? a[0] : b[0], totalOf(a[1]) >= totalOf(b[1]) ? a[1] : b[1]] : (a ?? b);

const followedBy = (a: Extent | undefined, b: Extent | undefined): Extent | undefined =>
  a && b && [addTallies(a[0], b[0]), addTallies(a[1], b[1])];

const repeated = ([shortest, longest]: Extent, [fewest, most]: Range): Extent => [
  scaled(shortest, fewest),
  scaled(longest, most),
];

/** Branches count as independent of each other, so the bounds may be wider than what happens, but never narrower. */
export class Paths {
  private readonly nothing: Extent;
  private ranges: Ranges | undefined;

  /** `weigh` gives `kinds` counts for a plain instruction, or undefined for none. */
  constructor(
    private readonly body: Block,
    private readonly rangeOfLoad: RangeOfLoad,
    kinds: number,
    private readonly weigh: (instruction: Instruction) => Extent | undefined,
  ) {
    const zero = Array.from({ length: kinds }, () => 0);
    this.nothing = [zero, zero];
  }

  extent(): Extent {
    const { through, discard } = this.ofBlock(this.body);
    return either(through, discard) ?? this.nothing;
  }

  /** The range of a loop's count. A `break` can end the loop earlier. */
  iterationsOf({ operands: [count] }: Loop): Range {
    const [min, max] = (this.ranges ??= new Ranges(this.body, this.rangeOfLoad)).of(count!);
    return [Math.max(min, 0), max >= UNBOUNDED ? Infinity : Math.max(max, 0)];
  }

  private ofBlock(block: Block): Outcomes {
    const outcomes: Outcomes = { through: this.nothing };
    for (const instruction of block) {
      const next = this.ofInstruction(instruction);
      if (!next) continue;
      for (const jump of JUMPS) outcomes[jump] = either(outcomes[jump], followedBy(outcomes.through, next[jump]));
      outcomes.through = followedBy(outcomes.through, next.through);
    }
    return outcomes;
  }

  private ofInstruction(instruction: Instruction): Outcomes | undefined {
    switch (instruction.op) {
      case 'if': {
        const [first, second] = [this.ofBlock(instruction.blocks[0]!), this.ofBlock(instruction.blocks[1]!)];
        return {
          through: either(first.through, second.through),
          continue: either(first.continue, second.continue),
          break: either(first.break, second.break),
          discard: either(first.discard, second.discard),
        };
      }
      case 'loop':
        return this.ofLoop(instruction);
      case 'continue':
      case 'break':
      case 'discard':
        return { [instruction.op]: this.nothing };
      default: {
        const through = this.weigh(instruction);
        return through && { through };
      }
    }
  }

  private ofLoop(loop: Loop): Outcomes {
    const iteration = this.ofBlock(loop.blocks[0]!);
    const whole = either(iteration.through, iteration.continue);
    const [fewest, most] = this.iterationsOf(loop);
    if (most === 0) return { through: this.nothing };
    const beforeLeaving = whole ? repeated(whole, [0, most - 1]) : this.nothing;
    const completed = whole ? repeated(whole, [fewest, most]) : fewest === 0 ? this.nothing : undefined;
    return {
      through: either(completed, followedBy(beforeLeaving, iteration.break)),
      discard: followedBy(beforeLeaving, iteration.discard),
    };
  }
}
