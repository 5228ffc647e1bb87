/** From a recorded pass to the IR that is bound and written. */

import { mapBodies, mapStages, type Block, type Load, type Module, type Program, type Range } from '@mordant/ir';
import { checkConstants } from './checks/constants.js';
import { checkNesting } from './checks/nesting.js';
import { checkStage } from './checks/stage.js';
import { checkUniformTests } from './checks/uniform-tests.js';
import { removeDeadCode } from './passes/dead-code.js';
import { defineEdges } from './passes/define-edges.js';
import { fold } from './passes/fold.js';
import { guardNext } from './passes/guard-next.js';
import { hoistDerivatives, type MovedSample } from './passes/hoist-derivatives.js';
import { inlineImpureFunctions } from './passes/inline.js';
import { linkVaryings } from './passes/link-varyings.js';
import { mergeValues } from './passes/merge-values.js';
import { shareSamples } from './passes/share-samples.js';
import { sinkDiscards } from './passes/sink-discards.js';

type RangeOfLoad = (load: Load) => Range | undefined;

export interface Optimised {
  readonly program: Program;
  readonly moved: readonly MovedSample[];
}

export function optimise(recorded: Program, rangeOfLoad: RangeOfLoad): Optimised {
  const checked = mapStages((stage) => inlineAndCheck(recorded[stage]));
  const moved: MovedSample[] = [];
  const fragment = finish(checked.fragment, rangeOfLoad, (body) => {
    const hoisted = hoistDerivatives(guardNext(body));
    moved.push(...hoisted.moved);
    return sinkDiscards(hoisted.body);
  });
  const linked = linkVaryings({ vertex: checked.vertex, fragment });
  return { program: { vertex: finish(linked.vertex, rangeOfLoad, (body) => body), fragment: linked.fragment }, moved };
}

function inlineAndCheck(recorded: Module): Module {
  const module = inlineImpureFunctions(recorded);
  checkStage(module);
  checkUniformTests(module);
  return module;
}

/** Only live code is made safe, so that a dead sample is never an error. What that adds is then tidied in turn. */
function finish(module: Module, rangeOfLoad: RangeOfLoad, protectDerivatives: (body: Block) => Block): Module {
  const tidied = tidy(module);
  const safe = mapBodies(tidied, (body) => defineEdges(protectDerivatives(body), rangeOfLoad));
  const finished = safe === tidied ? safe : tidy(safe);
  checkNesting(finished);
  return finished;
}

/** Each of these passes makes work for the others. Real shaders settle in two or three rounds. */
const MAX_ROUNDS = 12;

function tidy(original: Module): Module {
  let module = original;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    // Dead samples go before merging, so that a live one under a switch never merges into a dead one outside it.
    const swept = removeDeadCode(mapBodies(module, fold));
    // Merging finds all that it can in one go, so it has nothing to add when the others have changed nothing.
    if (round > 0 && swept === module) break;
    module = mapBodies(swept, (body) => mergeValues(shareSamples(body)));
  }
  checkConstants(module);
  return module;
}
