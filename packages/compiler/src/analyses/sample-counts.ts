import { isSample, type Block, type RangeOfLoad } from '@mordant/ir';
import { toBound, type Bounds } from '../report.js';
import { Paths, type Extent } from './paths.js';

const ONE: Extent = [[1], [1]];

/** The samples that one invocation takes. */
export function countSamples(body: Block, rangeOfLoad: RangeOfLoad): Bounds {
  const [[min], [max]] = new Paths(body, rangeOfLoad, 1, (instruction) =>
    isSample(instruction) ? ONE : undefined,
  ).extent();
  return { min: min!, max: toBound(max!) };
}
