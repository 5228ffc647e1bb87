import { mapStages, type Module } from '@mordant/ir';
import { writeSpirv } from '@mordant/spirv';
import type * as Naga from 'naga-wasm';
import { type Backend, type EmittedStage, type ShippedStage } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { amendWgsl } from './amendments.js';
import { breakDeepExpressions } from './deep-expressions.js';
import { wgslPolyfillOf } from './spellings.js';

/** naga's WGSL drops strides and offsets without a word, so it gets only blocks whose natural layout is the right one. */
function rewriteForNaga(module: Module): Module {
  return breakDeepExpressions(applyPolyfills(matchBlockLayouts(module, { followsStd140: false }), wgslPolyfillOf));
}

function translate(naga: typeof Naga, { spirv, module }: ShippedStage): string {
  const rewritten = rewriteForNaga(module);
  // naga refuses a `Coherent` image. In WGSL the barrier is enough.
  const isAsShipped = rewritten === module && module.stage !== 'compute';
  const parsed = naga.parseSpirv((isAsShipped ? spirv : writeSpirv(rewritten, { marksCoherent: false })).words);
  let info: Naga.ModuleInfo | undefined;
  try {
    info = naga.validate(parsed);
    return amendWgsl(naga.writeWgsl(parsed, info));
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
