import { mapStages, modulePass, runPasses } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { reduceAtomics } from '../rewrites/atomics.js';
import { replaceDrawBases } from '../rewrites/draw-bases.js';
import { dropLateDepth } from '../rewrites/early-tests.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { polyfillIn } from '../text/spelling.js';
import { makeStoresAddressable } from './addressable-stores.js';
import { accessBuffersAsWords } from './buffer-words.js';
import { invertFragCoordW } from './conventions.js';
import { Helpers } from './helpers.js';
import { declareAggregates } from './initialisers.js';
import { HlslPrinter } from './printer.js';
import { spellingsWith } from './spellings.js';
import { linkVaryings } from './varyings.js';

/** Nothing is printed here, so these helpers stay empty. */
const polyfillOf = polyfillIn(spellingsWith(new Helpers()));

export const REWRITES = [
  modulePass('invert-frag-coord-w', invertFragCoordW),
  // Direct3D counts vertices and instances from 0, whatever a draw's bases are.
  modulePass('replace-draw-bases', (module) => replaceDrawBases(module)),
  modulePass('drop-late-depth', dropLateDepth),
  modulePass('access-buffers-as-words', accessBuffersAsWords),
  modulePass('reduce-atomics', reduceAtomics),
  modulePass('make-stores-addressable', makeStoresAddressable),
  modulePass('apply-polyfills', (module) => applyPolyfills(module, polyfillOf)),
  modulePass('spell-out-precision', (module) => spellOutPrecision(module, 'casts')),
  modulePass('declare-aggregates', declareAggregates),
];

export const emitHlsl: Backend = ({ stages, slots, isVerbatim = false, trace }) => {
  const varyings = stages.compute ? [] : linkVaryings(stages.vertex.module, stages.fragment.module, isVerbatim);
  return {
    stages: mapStages(stages, ({ module }) => ({
      code: new HlslPrinter(runPasses(REWRITES, module, { trace }), varyings, slots).print(),
      entryPoint: 'main',
    })),
  };
};
