import {
  contains,
  isJump,
  isSample,
  Ranges,
  type Block,
  type Instruction,
  type Loop,
  type Range,
  type RangeOfLoad,
} from '@mordant/ir';

/** The ways in which control can leave a block, each with the fewest and the most samples taken on the way. */
type Outcomes = Partial<Record<'through' | 'continue' | 'break' | 'discard', Range | undefined>>;

/** A bound this large comes from the range of an int, halved or less by some arithmetic, and says nothing. */
const UNBOUNDED = 2 ** 24;

const NONE: Range = [0, 0];
const JUMPS = ['continue', 'break', 'discard'] as const;

const either = (a: Range | undefined, b: Range | undefined): Range | undefined =>
  a && b ? [Math.min(a[0], b[0]), Math.max(a[1], b[1])] : (a ?? b);
const followedBy = (a: Range | undefined, b: Range | undefined): Range | undefined =>
  a && b && [a[0] + b[0], a[1] + b[1]];

/** No samples in a turn are none in all, even if the turns have no bound. */
const repeated = ([fewest, most]: Range, [minTurns, maxTurns]: Range): Range => [
  fewest * minTurns,
  most === 0 ? 0 : most * maxTurns,
];

/** Bounds on the samples that one invocation takes. Branches count as independent, and no known bound is `Infinity`. */
export function countSamples(body: Block, rangeOfLoad: RangeOfLoad): Range {
  let ranges: Ranges | undefined;

  function ofBlock(block: Block): Outcomes {
    const outcomes: Outcomes = { through: NONE };
    for (const instruction of block) {
      const next = ofInstruction(instruction);
      if (!next) continue;
      for (const jump of JUMPS) outcomes[jump] = either(outcomes[jump], followedBy(outcomes.through, next[jump]));
      outcomes.through = followedBy(outcomes.through, next.through);
    }
    return outcomes;
  }

  function ofInstruction(instruction: Instruction): Outcomes | undefined {
    switch (instruction.op) {
      case 'if': {
        if (!contains([instruction], (inner) => isSample(inner) || isJump(inner))) return undefined;
        const first = ofBlock(instruction.blocks[0]!);
        const second = ofBlock(instruction.blocks[1]!);
        return {
          through: either(first.through, second.through),
          continue: either(first.continue, second.continue),
          break: either(first.break, second.break),
          discard: either(first.discard, second.discard),
        };
      }
      case 'loop':
        return ofLoop(instruction);
      case 'continue':
      case 'break':
      case 'discard':
        return { [instruction.op]: NONE };
      default:
        return isSample(instruction) ? { through: [1, 1] } : undefined;
    }
  }

  function ofLoop(loop: Loop): Outcomes {
    const turn = ofBlock(loop.blocks[0]!);
    const whole = either(turn.through, turn.continue);
    const [fewest, most] = JUMPS.some((jump) => turn[jump]) || whole?.[1] ? turnsOf(loop) : NONE;
    if (most === 0) return { through: NONE };
    const beforeLeaving = whole ? repeated(whole, [0, most - 1]) : NONE;
    const completed = whole ? repeated(whole, [fewest, most]) : fewest === 0 ? NONE : undefined;
    return {
      through: either(completed, followedBy(beforeLeaving, turn.break)),
      discard: followedBy(beforeLeaving, turn.discard),
    };
  }

  function turnsOf({ operands: [count] }: Loop): Range {
    const [min, max] = (ranges ??= new Ranges(body, rangeOfLoad)).of(count!);
    return [Math.max(min, 0), max >= UNBOUNDED ? Infinity : Math.max(max, 0)];
  }

  const { through, discard } = ofBlock(body);
  return either(through, discard) ?? NONE;
}
