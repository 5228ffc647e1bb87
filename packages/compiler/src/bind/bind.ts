/** Gives every resource of a variant its group and binding, the same in all its passes. A foreign shader has its own. */

import type { BindingRules } from '@mordant/analysis';
import {
  eachStage,
  engineTexturesOf,
  indexConstant,
  interfaceOf,
  isKernelInstruction,
  mapStages,
  revise,
  rewriteModule,
  ShaderError,
  type Atomic,
  type MaterialBlock,
  type Measure,
  type Module,
  type ParameterBlock,
  type Placement,
  type Program,
  type Read,
  type RecordableShader,
  type Sampler,
  type StorageBuffer,
  type StorageTexture,
  type Texture,
  type UniformBlock,
  type Write,
} from '@mordant/ir';
import { layOutMaterialBlock } from './material-block.js';

const FRAME_GROUP = 0;
const MATERIAL_GROUP = 1;

export interface Bound {
  readonly programs: readonly Program[];
  readonly materialBlock: MaterialBlock;
}

export function bind(
  shader: RecordableShader,
  programs: readonly Program[],
  hoisted: readonly ParameterBlock[],
  rules: BindingRules = {},
): Bound {
  const modules = programs.flatMap(eachStage);
  const interfaces = modules.map(interfaceOf);
  const laidOut = layOutMaterialBlock([shader.parameterBlock, ...hoisted], modules);
  if (shader.kind === 'foreign') return { programs, materialBlock: laidOut };
  const hostBlocks = byName(
    interfaces.flatMap(({ blocks }) => blocks.filter((block) => !laidOut.positions.has(block))),
    (block) => block.type.name,
  );
  const bindings = new Bindings([...hostBlocks.values()], rules);

  const materialBlock = {
    ...laidOut,
    variable: { ...laidOut.variable, placement: bindings.take(laidOut.variable.type.name, MATERIAL_GROUP) },
  };
  // An engine's texture keeps its binding in the variants that do not use the ones before it.
  const enginePlacements = new Map(engineTexturesOf(shader).map((name) => [name, bindings.take(name, FRAME_GROUP)]));
  for (const [name, block] of hostBlocks)
    if (!block.placement) hostBlocks.set(name, { ...block, placement: bindings.take(name, FRAME_GROUP) });
  const textures = byName(interfaces.flatMap((found) => found.textures));
  const samplers = byName(interfaces.flatMap((found) => found.samplers));
  for (const [name, texture] of textures)
    textures.set(name, { ...texture, placement: enginePlacements.get(name) ?? bindings.take(name, MATERIAL_GROUP) });
  for (const [name, sampler] of samplers)
    samplers.set(name, { ...sampler, placement: bindings.take(name, MATERIAL_GROUP) });
  const storage = byName<StorageBuffer | StorageTexture>(
    interfaces.flatMap((found) => [...found.storageBuffers, ...found.storageTextures]),
    (memory) => memory.name,
  );
  for (const [name, memory] of storage)
    storage.set(name, { ...memory, placement: bindings.take(name, MATERIAL_GROUP) });

  const resources = { materialBlock, hostBlocks, textures, samplers, storage };
  return {
    programs: programs.map((program) => mapStages(program, (module) => usePlaced(module, resources))),
    materialBlock,
  };
}

/** One of each name, in the order of the names, so that bindings do not depend on the order of use. */
function byName<T extends { readonly name: string }>(
  items: readonly T[],
  nameOf = (item: T): string => item.name,
): Map<string, T> {
  return new Map(
    items.map((item) => [nameOf(item), item] as const).toSorted(([a], [b]) => Number(a > b) - Number(a < b)),
  );
}

interface Resources {
  readonly materialBlock: MaterialBlock;
  readonly hostBlocks: ReadonlyMap<string, UniformBlock>;
  readonly textures: ReadonlyMap<string, Texture>;
  readonly samplers: ReadonlyMap<string, Sampler>;
  readonly storage: ReadonlyMap<string, StorageBuffer | StorageTexture>;
}

function usePlaced(module: Module, { materialBlock, hostBlocks, textures, samplers, storage }: Resources): Module {
  return rewriteModule(module, (instruction, rewriter) => {
    if (instruction.op === 'texture') {
      const { texture, sampler } = instruction;
      return rewriter.emit(
        revise(instruction, {
          texture: textures.get(texture.name)!,
          sampler: sampler && samplers.get(sampler.name),
        }),
      );
    }
    if (isKernelInstruction(instruction) && instruction.op !== 'barrier' && instruction.memory.space !== 'workgroup')
      return rewriter.emit(
        revise<Read | Write | Atomic | Measure>(instruction, {
          memory: storage.get(instruction.memory.name)!,
        } as Partial<Write>),
      );
    if (instruction.op !== 'load' || instruction.variable.space !== 'uniform') return rewriter.keep(instruction);
    const [member, ...path] = instruction.operands;
    const positions = materialBlock.positions.get(instruction.variable);
    if (!positions || member?.op !== 'constant') {
      return rewriter.emit(revise(instruction, { variable: hostBlocks.get(instruction.variable.type.name)! }));
    }
    const position = indexConstant(positions.get(member.components[0]!)!);
    return rewriter.emit(revise(instruction, { variable: materialBlock.variable, operands: [position, ...path] }));
  });
}

const spell = ({ group, binding }: Placement): string => `group ${group}, binding ${binding}`;

class Bindings {
  private readonly taken: Set<string>;
  private readonly pins: Map<string, Placement>;

  constructor(hostBlocks: readonly UniformBlock[], { reserved = [], pinned = {} }: BindingRules) {
    refuseClashes(hostBlocks, ({ placement }) => placement && spell(placement));
    refuseClashes(hostBlocks, ({ slot }) => (slot === undefined ? undefined : `slot ${slot}`));
    this.pins = new Map(Object.entries(pinned));
    const placed = hostBlocks.filter(({ placement }) => placement);
    for (const block of placed) this.checkAgainstPins(block);
    this.taken = new Set([...placed.map(({ placement }) => placement!), ...reserved, ...this.pins.values()].map(spell));
  }

  /** Each pin is used once, since a texture and a block may have the same name. */
  take(name: string, group: number): Placement {
    const pin = this.pins.get(name);
    if (pin && this.pins.delete(name)) return pin;
    let binding = 0;
    while (this.taken.has(spell({ group, binding }))) binding++;
    this.taken.add(spell({ group, binding }));
    return { group, binding };
  }

  private checkAgainstPins({ type, placement, site }: UniformBlock): void {
    const place = spell(placement!);
    const clash = [...this.pins].find(([name, pin]) => (name === type.name) !== (spell(pin) === place));
    if (!clash) return;
    throw new ShaderError({
      code: 'binding-clash',
      message: `Block \`${type.name}\` claims ${place}, but the config pins \`${clash[0]}\` to ${spell(clash[1])}.`,
      position: site?.position(),
      fix: 'Change one of them.',
    });
  }
}

function refuseClashes(blocks: readonly UniformBlock[], placeOf: (block: UniformBlock) => string | undefined): void {
  const occupants = new Map<string, UniformBlock>();
  for (const block of blocks) {
    const place = placeOf(block);
    if (place === undefined) continue;
    const rival = occupants.get(place);
    occupants.set(place, block);
    if (!rival) continue;
    throw new ShaderError({
      code: 'binding-clash',
      message: `Blocks \`${rival.type.name}\` and \`${block.type.name}\` both claim ${place}.`,
      position: block.site?.position(),
      notes: [{ message: `\`${rival.type.name}\` is declared here.`, position: rival.site?.position() }],
      fix: 'Move one of them.',
    });
  }
}
