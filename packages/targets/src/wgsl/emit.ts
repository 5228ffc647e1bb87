import { eachStage, mapStages, modulePass, runPasses } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { plainDepthsOf } from '../depth-reads.js';
import { accessAtomically } from '../rewrites/atomics.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { replaceDrawBases } from '../rewrites/draw-bases.js';
import { dropLateDepth } from '../rewrites/early-tests.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { polyfillIn } from '../text/spelling.js';
import { deferConstantExpressions } from './constant-expressions.js';
import { nameIndexedLoads } from './indexed-loads.js';
import { ENTRY_POINT, WgslPrinter } from './printer.js';
import { WGSL_SPELLINGS } from './spellings.js';
import { WGSL_LAYOUT } from './types.js';

export const REWRITES = [
  modulePass('replace-draw-bases', (module) => replaceDrawBases(module, ['baseVertex', 'baseInstance'])),
  modulePass('drop-late-depth', dropLateDepth),
  modulePass('access-atomically', accessAtomically),
  modulePass('match-block-layouts', (module) => matchBlockLayouts(module, WGSL_LAYOUT)),
  modulePass('apply-polyfills', (module) => applyPolyfills(module, polyfillIn(WGSL_SPELLINGS))),
  modulePass('defer-constant-expressions', deferConstantExpressions),
  modulePass('name-indexed-loads', nameIndexedLoads),
];

export const emitWgsl: Backend = ({ stages, trace }) => {
  const plainDepths = plainDepthsOf(eachStage(stages).map(({ module }) => module));
  return {
    stages: mapStages(stages, ({ module }) => ({
      code: new WgslPrinter(runPasses(REWRITES, module, { trace }), plainDepths).print(),
      entryPoint: ENTRY_POINT,
    })),
  };
};
