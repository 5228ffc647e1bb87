/** From a recorded pass to the IR that is bound and written. */

import {
  contains,
  mapBodies,
  mapStages,
  type Block,
  type Module,
  type ParameterBlock,
  type Program,
} from '@mordant/ir';
import { declaredRanges, knownRanges, readsBlock } from './analyses/parameter-reads.js';
import { ValueNumbers } from './analyses/value-numbers.js';
import { checkBarriers } from './checks/barriers.js';
import { checkConstants } from './checks/constants.js';
import { checkNesting } from './checks/nesting.js';
import { checkStage } from './checks/stage.js';
import { checkUniformTests } from './checks/uniform-tests.js';
import { boundLoops } from './passes/bound-loops.js';
import { chooseOnHost } from './passes/choose-on-host.js';
import { countLoops } from './passes/count-loops.js';
import { removeDeadCode, removeDeadInstructions } from './passes/dead-code.js';
import { removeDeadComponents } from './passes/dead-components.js';
import { defineEdges } from './passes/define-edges.js';
import { foldModule } from './passes/fold.js';
import { keepCoordinatesFull } from './passes/full-precision.js';
import { guardNext } from './passes/guard-next.js';
import { hoistDerivatives, type MovedSample } from './passes/hoist-derivatives.js';
import type { Hoister } from './passes/hoist.js';
import { inlineProfitable } from './passes/inline-profitable.js';
import { inlineImpureFunctions } from './passes/inline.js';
import { linkVaryings } from './passes/link-varyings.js';
import { hoistLoopInvariants } from './passes/loop-invariants.js';
import { mergeValues } from './passes/merge-values.js';
import { openSmoothsteps } from './passes/open-smoothsteps.js';
import { packVaryings } from './passes/pack-varyings.js';
import { reduceStrength } from './passes/reduce-strength.js';
import { rotateTables } from './passes/rotate-tables.js';
import { shareSamples } from './passes/share-samples.js';
import { sinkDiscards } from './passes/sink-discards.js';

export interface Optimised {
  readonly program: Program;
  readonly moved: readonly MovedSample[];
}

/**
 * Without a `hoister`, work that depends only on parameters stays in the shader. Unless the colour `isOnlySeen`, every
 * result stays the same to the bit.
 */
export function optimise(
  recorded: Program,
  parameters: ParameterBlock,
  hoister: Hoister | undefined,
  isOnlySeen = false,
): Optimised {
  const checked = mapStages(recorded, inlineAndCheck);
  const moved: MovedSample[] = [];
  const finish = (module: Module, protectDerivatives: (body: Block) => Block): Module => {
    // What moves depends on what else a stage computes, and an invariant position must come out alike in every pass.
    const own = hasInvariantPosition(module) ? undefined : hoister;
    const safe = makeSafe(simplify(module, own && parameters), parameters, protectDerivatives);
    return tune(safe, parameters, own, isOnlySeen && module.stage === 'fragment');
  };

  if (checked.compute) return { program: { compute: finish(checked.compute, (body) => body) }, moved };

  // The fragment stage goes first, since what it does not read the vertex stage need not compute.
  const fragment = finish(checked.fragment, (body) => {
    const hoisted = hoistDerivatives(guardNext(body));
    moved.push(...hoisted.moved);
    return sinkDiscards(hoisted.body);
  });
  const linked = linkVaryings({ vertex: checked.vertex, fragment });
  return { program: packVaryings({ vertex: finish(linked.vertex, (body) => body), fragment: linked.fragment }), moved };
}

/** A stage from another language keeps its inputs and outputs. `protectDerivatives` is for what its targets demand. */
export function optimiseAlone(
  recorded: Module,
  parameters: ParameterBlock,
  protectDerivatives: (body: Block) => Block,
): Module {
  const protect = (body: Block): Block => sinkDiscards(protectDerivatives(body));
  return tune(
    makeSafe(simplify(inlineAndCheck(recorded), undefined), parameters, protect),
    parameters,
    undefined,
    false,
  );
}

/** The code that matters, as the author wrote it: folded and without what is dead, but not yet made safe or tuned. */
export function liveCode(recorded: Program): Program {
  const prune = (module: Module): Module => simplify(inlineImpureFunctions(module), undefined);
  if (recorded.compute) return { compute: prune(recorded.compute) };
  const linked = linkVaryings({ vertex: recorded.vertex, fragment: prune(recorded.fragment) });
  return { vertex: prune(linked.vertex), fragment: linked.fragment };
}

const hasInvariantPosition = ({ stage, body }: Module): boolean =>
  stage === 'vertex' &&
  contains(
    body,
    (instruction) =>
      instruction.op === 'store' && instruction.variable.space === 'output' && instruction.variable.invariant === true,
  );

function inlineAndCheck(recorded: Module): Module {
  const module = inlineImpureFunctions(recorded);
  checkStage(module);
  checkUniformTests(module);
  return keepCoordinatesFull(module);
}

/** An inlined function may in turn call one that is worth inlining. */
const MAX_INLINING_DEPTH = 4;

export function simplify(original: Module, hoistable: ParameterBlock | undefined): Module {
  let module = foldModule(original);
  for (let depth = 0; depth < MAX_INLINING_DEPTH; depth++) {
    const inlined = inlineProfitable(module, hoistable);
    if (inlined === module) break;
    module = foldModule(inlined);
  }
  const tidied = tidy(mapBodies(removeDeadCode(module), removeDeadComponents));
  const counted = mapBodies(mapBodies(tidied, countLoops), boundLoops);
  return counted === tidied ? tidied : tidy(counted);
}

/** Only live code is made safe, so that a dead sample is never an error. What that adds is then tidied in turn. */
function makeSafe(module: Module, parameters: ParameterBlock, protectDerivatives: (body: Block) => Block): Module {
  const safe = mapBodies(module, (body) => defineEdges(protectDerivatives(body), knownRanges(parameters, module)));
  const tidied = safe === module ? safe : tidy(safe);
  checkNesting(tidied);
  checkBarriers(tidied);
  return tidied;
}

/** What an expert would do by hand. Hoisting adds members whose ranges are not declared, so it comes late. */
function tune(module: Module, parameters: ParameterBlock, hoister: Hoister | undefined, mayReorder: boolean): Module {
  const rotated = mapBodies(module, (body) => rotateTables(body, declaredRanges(parameters)));
  const tuned = hoister ? moveToHost(rotated, parameters, hoister, mayReorder) : rotated;
  return mapBodies(tuned === module ? module : tidy(tuned), hoistLoopInvariants);
}

function moveToHost(module: Module, parameters: ParameterBlock, hoister: Hoister, mayReorder: boolean): Module {
  if (!contains(module.body, (instruction) => readsBlock(instruction, parameters))) return module;
  const opened = openSmoothsteps(chooseOnHost(module.body, parameters), parameters);
  const reduced = mayReorder ? reduceStrength({ ...module, body: opened }, parameters) : opened;
  const body = hoister.hoist(
    reduced === module.body ? reduced : removeDeadInstructions(foldModule({ ...module, body: reduced }).body),
  );
  return body === module.body ? module : { ...module, body };
}

/** Each of these passes makes work for the others. Real shaders settle in two or three rounds. */
const MAX_ROUNDS = 12;

export function tidy(original: Module): Module {
  let module = original;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    // Dead samples go before merging, so that a live one under a switch never merges into a dead one outside it.
    const swept = removeDeadCode(foldModule(module));
    // Merging finds all that it can in one go, so it has nothing to add when the others have changed nothing.
    if (round > 0 && swept === module) break;
    const merged = mapBodies(swept, shareAndMerge);
    if (merged === module) break;
    module = merged;
  }
  checkConstants(module);
  return module;
}

function shareAndMerge(body: Block): Block {
  const numbers = new ValueNumbers(body);
  const shared = shareSamples(body, numbers);
  return shared === body ? mergeValues(body, numbers) : mergeValues(shared);
}
