import {
  mapBodies,
  mapStages,
  revise,
  rewriteModule,
  type Block,
  type Instruction,
  type Module,
  type ParameterBlock,
  type Program,
} from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import { optimiseAlone, simplify, type Optimised } from '../optimise.js';
import { guardNext } from '../passes/guard-next.js';
import { hoistDerivatives, type MovedSample } from '../passes/hoist-derivatives.js';
import { inlineImpureFunctions } from '../passes/inline.js';
import { adaptToWebGpu } from './for-webgpu.js';
import { narrowLocals } from './narrow-locals.js';
import { polish } from './polish.js';
import { speculate } from './speculate.js';

/** Samples stay where the source has them, and its precision stays, unless one of the targets needs otherwise. */
export function optimiseForeign(recorded: Program, parameters: ParameterBlock, targets: readonly Target[]): Optimised {
  const moved: MovedSample[] = [];
  const moveSamples = (body: Block): Block => {
    const hoisted = hoistDerivatives(guardNext(body));
    moved.push(...hoisted.moved);
    return hoisted.body;
  };
  const program = mapStages(recorded, (given) => {
    const module = openUp(targets.includes('msl') ? inFullPrecision(given) : given);
    if (!targets.includes('wgsl')) return polish(optimiseAlone(module, parameters, (body) => body));
    return adaptToWebGpu(polish(optimiseAlone(speculate(simplify(module, undefined)), parameters, moveSamples)));
  });
  return { program, moved };
}

export const openUp = (recorded: Module): Module => mapBodies(inlineImpureFunctions(recorded), narrowLocals);

/** `mediump` allows half precision, and most desktop GPUs ignore it. Metal's `half` would demand it. */
export const inFullPrecision = (module: Module): Module =>
  rewriteModule(module, (instruction, rewriter) =>
    rewriter.keep(instruction.relaxed ? revise<Instruction>(instruction, { relaxed: false }) : instruction),
  );
