import {
  eachStage,
  interfaceOf,
  mainStageOf,
  mapStages,
  modulePass,
  runPasses,
  type IrPass,
  type Module,
} from '@mordant/ir';
import type { Backend, BackendInput } from '../backend.js';
import { plainDepthsOf } from '../depth-reads.js';
import { reduceAtomics } from '../rewrites/atomics.js';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { replaceDrawBases } from '../rewrites/draw-bases.js';
import { dropLateDepth } from '../rewrites/early-tests.js';
import { wrapNestedArrays } from '../rewrites/nested-arrays.js';
import { applyPolyfills } from '../rewrites/polyfill.js';
import { spellOutPrecision } from '../rewrites/precision.js';
import { Names } from '../text/names.js';
import { polyfillIn } from '../text/spelling.js';
import { adoptGlConventions, CANVAS_HEIGHT, TO_TEXTURE } from './conventions.js';
import { declareHighPrecision } from './high-precision.js';
import { askHostForLevels, levelsUniformName } from './levels.js';
import { GlslPrinter } from './printer.js';
import { isReservedInGlsl } from './reserved.js';
import { GLSL_SPELLINGS } from './spellings.js';
import { versionOf } from './version.js';

export const REWRITES: readonly IrPass<Pick<BackendInput, 'isVerbatim' | 'trace'>>[] = [
  modulePass('adopt-gl-conventions', (module, { isVerbatim }) => (isVerbatim ? module : adoptGlConventions(module))),
  // `gl_VertexID` includes a draw's base vertex. GL ES has no base instance.
  modulePass('replace-draw-bases', (module) => replaceDrawBases(module, ['baseVertex'])),
  modulePass('drop-late-depth', dropLateDepth),
  modulePass('ask-host-for-levels', askHostForLevels),
  modulePass('reduce-atomics', reduceAtomics),
  modulePass('wrap-nested-arrays', wrapNestedArrays),
  modulePass('match-block-layouts', (module) => matchBlockLayouts(module, { followsStd140: true })),
  modulePass('apply-polyfills', (module) => applyPolyfills(module, polyfillIn(GLSL_SPELLINGS))),
  modulePass('declare-high-precision', declareHighPrecision),
  modulePass('spell-out-precision', (module) => spellOutPrecision(module, 'declarations')),
];

export const emitGlslEs: Backend = (input) => {
  const { stages, slots, isVerbatim } = input;
  const names = new Names(isReservedInGlsl);
  for (const { name } of [TO_TEXTURE, CANVAS_HEIGHT]) names.of(`loose ${name}`, name);
  const modules = eachStage(stages).map(({ module }) => module);
  const program = { version: versionOf(modules), slots, plainDepths: plainDepthsOf(modules) };
  const rewritten = mapStages(stages, ({ module }) => runPasses(REWRITES, module, input));
  const printers = mapStages(rewritten, (module) => new GlslPrinter(names, module, program));
  if (isVerbatim) for (const module of modules) keepOutsideNames(names, module);

  // Some hosts bind attributes by name, and the manifest has no identifier for one, so they choose their names first.
  for (const attribute of stages.vertex ? interfaceOf(stages.vertex.module).inputs : [])
    printers.vertex!.global(attribute);

  // Hosts look these up by name, so they choose their names next.
  const identifiers = {
    blocks: new Map<string, string>(),
    textures: new Map<string, string>(),
    levels: new Map<string, string>(),
  };
  const printer = mainStageOf(printers);
  for (const { blocks, textures } of modules.map(interfaceOf)) {
    for (const block of blocks) identifiers.blocks.set(block.type.name, printer.blockName(block));
    for (const texture of textures) identifiers.textures.set(texture.name, printer.textureName(texture));
  }
  for (const { textures, looseUniforms } of eachStage(rewritten).map(interfaceOf)) {
    for (const texture of textures.filter((one) => looseUniforms.some(({ name }) => name === levelsUniformName(one))))
      identifiers.levels.set(texture.name, printer.looseName(levelsUniformName(texture)));
  }
  return { stages: mapStages(printers, (own) => ({ code: own.print(), entryPoint: 'main' })), identifiers };
};

/** Unlike C++, GLSL lets a name start or end with an underscore. */
const LEGAL = /^(?!gl_|_?webgl_|.*__)[A-Za-z_]\w{0,200}$/;

/** The host and the other stage already exist, and rely on these names. */
function keepOutsideNames(names: Names, module: Module): void {
  const { inputs, outputs, textures, blocks } = interfaceOf(module);
  const keep = (owner: string, name: string): void => {
    if (LEGAL.test(name)) names.insist(owner, name);
    names.of(owner, name);
  };
  const [varyings, attributes] = module.stage === 'vertex' ? [outputs, inputs] : [inputs, []];
  for (const { slot, name } of varyings) if (typeof slot === 'number') keep(`varying ${slot}`, name);
  for (const { slot, name } of attributes) if (typeof slot === 'number') keep(`input ${slot}`, name);
  for (const { name } of textures) keep(`texture ${name}`, name);
  for (const { type } of blocks) keep(`block ${type.name}`, type.name);
}
