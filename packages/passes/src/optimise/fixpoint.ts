import { bodyPass, modulePass, runPasses, type Block, type IrPass, type Module, type Traced } from '@mordant/ir';
import { ValueNumbers } from '../analyses/value-numbers.js';
import { checkConstants } from '../checks/constants.js';
import { removeDeadCode } from './dead-code.js';
import { foldModule } from './fold.js';
import { mergeValues } from './merge-values.js';
import { shareSamples } from './share-samples.js';

/** Each of these passes creates work for the others. Real shaders reach a fixpoint in two or three rounds. */
const MAX_ROUNDS = 12;

/** Dead samples are removed before merging, so that a live one under a switch never merges into a dead one outside. */
const SWEEP = [modulePass('fold', foldModule), modulePass('remove-dead-code', removeDeadCode)];
const MERGE = [bodyPass('merge-values', shareAndMerge)];

const settled = new WeakSet<Module>();

/** Whether no pass has changed the module since `simplifyToFixpoint`. */
export const isAtFixpoint = (module: Module): boolean => settled.has(module);

/** Constant folding, dead code elimination and common subexpression elimination, until they change nothing. */
export const simplifyToFixpoint: IrPass<Traced> = modulePass('simplify-to-fixpoint', (original, context) => {
  if (isAtFixpoint(original)) return original;
  let module = original;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const swept = runPasses(SWEEP, module, context);
    // One run of `mergeValues` finds everything, so it has nothing to add if the other passes changed nothing.
    if (round > 0 && swept === module) break;
    const merged = runPasses(MERGE, swept, context);
    if (merged === module) break;
    module = merged;
  }
  checkConstants(module);
  settled.add(module);
  return module;
});

function shareAndMerge(body: Block): Block {
  const numbers = new ValueNumbers(body);
  const shared = shareSamples(body, numbers);
  return shared === body ? mergeValues(body, numbers) : mergeValues(shared);
}
