import { interfaceOf, mapStages, STAGES, type Module } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { Names } from '../text/names.js';
import { polyfillIn } from '../text/spelling.js';
import { adoptGlConventions, CANVAS_HEIGHT, TO_TEXTURE } from './conventions.js';
import { GlslPrinter } from './printer.js';
import { isReservedInGlsl } from './reserved.js';
import { GLSL_SPELLINGS } from './spellings.js';

function rewriteForGlsl(module: Module): Module {
  const laidOut = matchBlockLayouts(adoptGlConventions(module), { followsStd140: true });
  return spellOutPrecision(applyPolyfills(laidOut, polyfillIn(GLSL_SPELLINGS)), 'declarations');
}

export const emitGlslEs: Backend = ({ stages }) => {
  const names = new Names(isReservedInGlsl);
  for (const { name } of [TO_TEXTURE, CANVAS_HEIGHT]) names.claim(name);
  const printers = mapStages((stage) => new GlslPrinter(names, rewriteForGlsl(stages[stage].module)));

  // Some hosts bind attributes by name, and the manifest has no identifier for one, so they get the first choice.
  for (const attribute of interfaceOf(stages.vertex.module).inputs) printers.vertex.global(attribute);

  // Hosts look these up by name, so they get the next.
  const identifiers = { blocks: new Map<string, string>(), textures: new Map<string, string>() };
  for (const stage of STAGES) {
    const { blocks, textures } = interfaceOf(stages[stage].module);
    for (const block of blocks) identifiers.blocks.set(block.type.name, printers[stage].blockName(block));
    for (const texture of textures) identifiers.textures.set(texture.name, printers[stage].textureName(texture));
  }
  return { stages: mapStages((stage) => ({ code: printers[stage].print(), entryPoint: 'main' })), identifiers };
};
