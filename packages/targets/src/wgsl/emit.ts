import { LARGEST_FLOAT, mapStages, type Module } from '@mordant/ir';
import { writeSpirv } from '@mordant/spirv';
import type * as Naga from 'naga-wasm';
import { type Backend, type EmittedStage, type ShippedStage } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { breakDeepExpressions } from './deep-expressions.js';
import { wgslPolyfillOf } from './spellings.js';

/** naga's WGSL drops strides and offsets without a word, so it gets only blocks whose natural layout is the right one. */
function rewriteForNaga(module: Module): Module {
  return breakDeepExpressions(applyPolyfills(matchBlockLayouts(module, { followsStd140: false }), wgslPolyfillOf));
}

/** naga rounds the largest float up as it prints, and Tint refuses the result as out of range. */
const ROUNDED_LARGEST_FLOAT = /\b340282350{31}f/g;

function translate(naga: typeof Naga, { spirv, module }: ShippedStage): string {
  const rewritten = rewriteForNaga(module);
  const parsed = naga.parseSpirv((rewritten === module ? spirv : writeSpirv(rewritten)).words);
  let info: Naga.ModuleInfo | undefined;
  try {
    info = naga.validate(parsed);
    return naga.writeWgsl(parsed, info).replace(ROUNDED_LARGEST_FLOAT, `${LARGEST_FLOAT}f`);
  } finally {
    info?.free();
    parsed.free();
  }
}

/** It is `main`, unless something of the author's has that name and naga has renamed it. */
const withEntryPoint = (code: string): EmittedStage => ({
  code,
  entryPoint: /^@(?:vertex|fragment|compute .*)\s+fn (\w+)/m.exec(code)![1]!,
});

let loaded: Backend | undefined;

export async function loadWgslBackend(): Promise<Backend> {
  if (!loaded) {
    const naga = await import('naga-wasm');
    loaded = ({ stages }) => ({
      stages: mapStages(stages, (stage) => withEntryPoint(translate(naga, stage))),
    });
  }
  return loaded;
}
