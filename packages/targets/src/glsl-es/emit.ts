import { interfaceOf, mapStages, STAGES, type Module, type Program } from '@mordant/ir';
import type { Backend } from '../backend.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { wrapNestedArrays } from '../rewrites/nested-arrays.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { Names } from '../text/names.js';
import { polyfillIn } from '../text/spelling.js';
import { adoptGlConventions, CANVAS_HEIGHT, TO_TEXTURE } from './conventions.js';
import { GlslPrinter } from './printer.js';
import { isReservedInGlsl } from './reserved.js';
import { GLSL_SPELLINGS } from './spellings.js';

function rewriteForGlsl(module: Module, isVerbatim: boolean): Module {
  const spellable = wrapNestedArrays(isVerbatim ? module : adoptGlConventions(module));
  const laidOut = matchBlockLayouts(spellable, { followsStd140: true });
  return spellOutPrecision(applyPolyfills(laidOut, polyfillIn(GLSL_SPELLINGS)), 'declarations');
}

export const emitGlslEs: Backend = ({ stages, isVerbatim = false }) => {
  const names = new Names(isReservedInGlsl);
  for (const { name } of [TO_TEXTURE, CANVAS_HEIGHT]) names.claim(name);
  const printers = mapStages((stage) => new GlslPrinter(names, rewriteForGlsl(stages[stage].module, isVerbatim)));

  if (isVerbatim)
    keepOutsideNames(
      names,
      mapStages((stage) => stages[stage].module),
    );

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

/** Unlike C++, GLSL lets a name start or end with an underscore. */
const LEGAL = /^(?!gl_|_?webgl_|.*__)[A-Za-z_]\w{0,200}$/;

/** The host and the other stage are written already, and go by these names. */
function keepOutsideNames(names: Names, program: Program): void {
  const [vertex, fragment] = [interfaceOf(program.vertex), interfaceOf(program.fragment)];
  const keep = (owner: string, name: string): void => {
    if (LEGAL.test(name)) names.insist(owner, name);
    names.of(owner, name);
  };
  for (const { slot, name } of [...vertex.outputs, ...fragment.inputs])
    if (typeof slot === 'number') keep(`varying ${slot}`, name);
  for (const { slot, name } of vertex.inputs) if (typeof slot === 'number') keep(`input ${slot}`, name);
  for (const { name } of [...vertex.textures, ...fragment.textures]) keep(`texture ${name}`, name);
  for (const { type } of [...vertex.blocks, ...fragment.blocks]) keep(`block ${type.name}`, type.name);
}
