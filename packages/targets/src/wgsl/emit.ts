import { mapStages, type Module } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { polyfillIn } from '../text/spelling.js';
import { deferConstantExpressions } from './constant-expressions.js';
import { ENTRY_POINT, WgslPrinter } from './printer.js';
import { WGSL_SPELLINGS } from './spellings.js';
import { WGSL_LAYOUT } from './types.js';

function rewriteForWgsl(module: Module): Module {
  const laidOut = matchBlockLayouts(module, WGSL_LAYOUT);
  return deferConstantExpressions(applyPolyfills(laidOut, polyfillIn(WGSL_SPELLINGS)));
}

export const emitWgsl: Backend = ({ stages }) => ({
  stages: mapStages(stages, ({ module }) => ({
    code: new WgslPrinter(rewriteForWgsl(module)).print(),
    entryPoint: ENTRY_POINT,
  })),
});
