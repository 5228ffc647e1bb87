import { isSample, type Block, type Instruction, type Loop, type Range, type RangeOfLoad } from '@mordant/ir';
import { Paths, totalOf, type Extent } from '@mordant/passes';
import { toBound, type Bounds } from '../report.js';

const ONE: Extent = [[1], [1]];

const weigh = (instruction: Instruction): Extent | undefined => (isSample(instruction) ? ONE : undefined);

/** The samples that one invocation takes. */
export function countSamples(body: Block, rangeOfLoad: RangeOfLoad): Bounds {
  const [[min], [max]] = new Paths(body, rangeOfLoad, 1, weigh).extent();
  return { min: min!, max: toBound(max!) };
}

class OneTurnPaths extends Paths {
  override turnsOf(loop: Loop): Range {
    const turns = super.turnsOf(loop);
    return turns[1] === Infinity ? [1, 1] : turns;
  }
}

/** The most, with one turn of each loop that has no bound. */
export const countOneTurnSamples = (body: Block, rangeOfLoad: RangeOfLoad): number =>
  totalOf(new OneTurnPaths(body, rangeOfLoad, 1, weigh).extent()[1]);
