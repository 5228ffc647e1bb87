import {
  bodiesOf,
  contains,
  interfaceOf,
  isQuery,
  sharedStorageOf,
  VOID,
  type Instruction,
  type Module,
  type Origin,
  type SpirvModule,
} from '@mordant/ir';
import { encodeString } from '../binary.js';
import {
  Capability,
  ENTRY_POINT,
  EXECUTION_MODELS,
  ExecutionMode,
  EXTENDED_SET,
  MAGIC,
  MemoryModel,
  Op,
  VERSION,
} from '../grammar.js';
import { Declarations } from './declarations.js';
import { FunctionWriter } from './functions.js';
import { Section } from './section.js';

const UNREGISTERED_GENERATOR = 0;

/**
 * Writes a valid module, whose resources have been placed, as SPIR-V for Vulkan 1.0. See `FLIP_Y`. Without that flip it is
 * a foreign shader on its way back to its own host, which gets its subpass inputs back too.
 */
export function writeSpirv(module: Module, { flipsY = true } = {}): SpirvModule {
  const { inputs, outputs, blocks, textures, samplers, storageBuffers, storageTextures, workgroupMemory } =
    interfaceOf(module);
  const declarations = new Declarations(!flipsY);
  const extendedSet = declarations.newId();
  const stageVariables = [...inputs, ...outputs].map((variable) => declarations.declareStageVariable(variable));
  for (const block of blocks) declarations.declareBlock(block);
  for (const texture of textures) declarations.declareTexture(texture);
  for (const sampler of samplers) declarations.declareSampler(sampler);
  const shared = sharedStorageOf(module);
  for (const memory of [...storageBuffers, ...storageTextures, ...workgroupMemory])
    declarations.declareMemory(memory, memory.space === 'image' ? shared.textures : shared.buffers);

  const functions = new FunctionWriter(declarations, extendedSet, { flipsY, shared });
  for (const shaderFunction of module.functions) functions.write(shaderFunction);
  const entry = functions.write({ signature: { name: ENTRY_POINT, parameters: [], result: VOID }, body: module.body });

  const header = [MAGIC, VERSION, UNREGISTERED_GENERATOR, declarations.bound, 0];
  const sections = [
    preamble(module, extendedSet, entry, stageVariables),
    declarations.names,
    declarations.decorations,
    declarations.globals,
  ];
  const beforeCode = header.concat(...sections.map((section) => section.words));
  const words = new Uint32Array(beforeCode.length + functions.code.words.length);
  words.set(beforeCode);
  words.set(functions.code.words, beforeCode.length);
  const origins = new Map<number, readonly Origin[]>();
  for (const [offset, run] of functions.origins) origins.set(beforeCode.length + offset, run);
  return { words, origins };
}

const measuresImage = (query: Instruction): boolean =>
  query.op === 'texture' ? isQuery(query.mode) : query.op === 'extent' && query.memory.space === 'image';

function preamble(module: Module, extendedSet: number, entry: number, stageVariables: readonly number[]): Section {
  const section = new Section();
  const { inputs, outputs, textures } = interfaceOf(module);
  section.add(Op.Capability, [Capability.Shader]);
  if (bodiesOf(module).some((body) => contains(body, measuresImage))) {
    section.add(Op.Capability, [Capability.ImageQuery]);
  }
  if (textures.some(({ subpass }) => subpass)) section.add(Op.Capability, [Capability.InputAttachment]);
  if (textures.some(({ dimension }) => dimension === 'cube-array'))
    section.add(Op.Capability, [Capability.SampledCubeArray]);
  if (inputs.some(({ slot }) => slot === 'baseVertex' || slot === 'baseInstance')) {
    section.add(Op.Capability, [Capability.DrawParameters]);
    section.add(Op.Extension, encodeString('SPV_KHR_shader_draw_parameters'));
  }
  section.add(Op.ExtInstImport, [extendedSet, ...encodeString(EXTENDED_SET)]);
  section.add(Op.MemoryModel, [MemoryModel.LogicalAddressing, MemoryModel.GLSL450]);
  section.add(Op.EntryPoint, [EXECUTION_MODELS[module.stage], entry, ...encodeString(ENTRY_POINT), ...stageVariables]);
  if (module.stage === 'fragment') section.add(Op.ExecutionMode, [entry, ExecutionMode.OriginUpperLeft]);
  if (module.earlyFragmentTests) section.add(Op.ExecutionMode, [entry, ExecutionMode.EarlyFragmentTests]);
  if (module.workgroupSize) section.add(Op.ExecutionMode, [entry, ExecutionMode.LocalSize, ...module.workgroupSize]);
  if (outputs.some((output) => output.slot === 'fragDepth')) {
    section.add(Op.ExecutionMode, [entry, ExecutionMode.DepthReplacing]);
  }
  return section;
}
