import { bodyPass, modulePass, runPasses, type Block, type IrPass, type Module, type Traced } from '@mordant/ir';
import { ValueNumbers } from '../analyses/value-numbers.js';
import { checkConstants } from '../checks/constants.js';
import { removeDeadCode } from './dead-code.js';
import { foldModule } from './fold.js';
import { mergeValues } from './merge-values.js';
import { shareSamples } from './share-samples.js';

/** Each of these passes makes work for the others. Real shaders settle in two or three rounds. */
const MAX_ROUNDS = 12;

/** Dead samples go before merging, so that a live one under a switch never merges into a dead one outside it. */
const SWEEP = [modulePass('fold', foldModule), modulePass('remove-dead-code', removeDeadCode)];
const MERGE = [bodyPass('merge-values', shareAndMerge)];

const settled = new WeakSet<Module>();

/** Whether no pass has changed it since `simplifyToFixpoint`. */
export const isAtFixpoint = (module: Module): boolean => settled.has(module);

/** Constant folding, dead code elimination and common subexpression elimination, until they change nothing. */
export const simplifyToFixpoint: IrPass<Traced> = modulePass('simplify-to-fixpoint', (original, context) => {
  if (isAtFixpoint(original)) return original;
  let module = original;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const swept = runPasses(SWEEP, module, context);
    // Merging finds all that it can in one go, so it has nothing to add when the others have changed nothing.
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
