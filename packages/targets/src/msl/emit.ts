import { bodiesOf, contains, mapStages, type Module } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { Names } from '../text/names.js';
import { polyfillIn } from '../text/spelling.js';
import { chooseCubeLevels } from './cube-levels.js';
import { MslPrinter } from './printer.js';
import { isReservedInMsl } from './reserved.js';
import { wrapSignedOverflow } from './signed-overflow.js';
import { MSL_SPELLINGS } from './spellings.js';
import { storeNumbersInThreadgroup } from './threadgroup-memory.js';
import { MSL_LAYOUT } from './types.js';

function rewriteForMsl(module: Module): Module {
  const laidOut = storeNumbersInThreadgroup(matchBlockLayouts(module, MSL_LAYOUT));
  const spellable = applyPolyfills(wrapSignedOverflow(chooseCubeLevels(laidOut)), polyfillIn(MSL_SPELLINGS));
  return spellOutPrecision(spellable, 'casts');
}

/** We test the bits, but under fast maths the operation that should give the NaN or infinity may give anything. */
const testsForNonFinite = (module: Module): boolean =>
  bodiesOf(module).some((body) =>
    contains(body, (found) => found.op === 'apply' && (found.builtin === 'isnan' || found.builtin === 'isinf')),
  );

export function createMslBackend(): Backend {
  // A bundle's files link into one library, so its entry points need distinct names.
  const entryPoints = new Names(isReservedInMsl);
  return ({ name, stages, slots, constantSamplers }) => ({
    stages: mapStages(stages, ({ module }, stage) => {
      const entryPoint = entryPoints.claim(`${name}_${stage}`);
      const code = new MslPrinter(rewriteForMsl(module), entryPoint, slots, constantSamplers).print();
      return { code, entryPoint, ...(testsForNonFinite(module) && { fastMath: false }) };
    }),
  });
}
