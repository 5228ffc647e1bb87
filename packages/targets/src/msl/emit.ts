import { bodiesOf, contains, mapStages, modulePass, runPasses, type IrPass, type Module } from '@mordant/ir';
import type { Backend, BackendInput } from '../backend.js';
import { accessAtomically } from '../rewrites/atomics.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { dropLateDepth } from '../rewrites/early-tests.js';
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

const REWRITES: readonly IrPass<BackendInput>[] = [
  modulePass('drop-late-depth', dropLateDepth),
  modulePass('access-atomically', accessAtomically),
  modulePass('match-block-layouts', (module) => matchBlockLayouts(module, MSL_LAYOUT)),
  modulePass('store-numbers-in-threadgroup', storeNumbersInThreadgroup),
  modulePass('choose-cube-levels', chooseCubeLevels),
  modulePass('wrap-signed-overflow', wrapSignedOverflow),
  modulePass('apply-polyfills', (module) => applyPolyfills(module, polyfillIn(MSL_SPELLINGS))),
  modulePass('spell-out-precision', (module) => spellOutPrecision(module, 'casts')),
];

/** We test the bits, but under fast maths the operation that should give the NaN or infinity may give anything. */
const testsForNonFinite = (module: Module): boolean =>
  bodiesOf(module).some((body) =>
    contains(body, (found) => found.op === 'apply' && (found.builtin === 'isnan' || found.builtin === 'isinf')),
  );

export const emitMsl: Backend = (input) => {
  const { name, stages, slots, constantSamplers } = input;
  const entryPoints = new Names(isReservedInMsl);
  return {
    stages: mapStages(stages, ({ module }, stage) => {
      const entryPoint = entryPoints.claim(`${name}_${stage}`);
      const code = new MslPrinter(runPasses(REWRITES, module, input), entryPoint, slots, constantSamplers).print();
      return { code, entryPoint, ...(testsForNonFinite(module) && { fastMath: false }) };
    }),
  };
};
