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

class OneIterationPaths extends Paths {
  override iterationsOf(loop: Loop): Range {
    const iterations = super.iterationsOf(loop);
    return iterations[1] === Infinity ? [1, 1] : iterations;
  }
}

/** The most samples, counting one iteration of each loop that has no bound. */
export const countOneIterationSamples = (body: Block, rangeOfLoad: RangeOfLoad): number =>
  totalOf(new OneIterationPaths(body, rangeOfLoad, 1, weigh).extent()[1]);
