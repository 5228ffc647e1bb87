import {
  byPlacement,
  interfaceOf,
  STAGES,
  type Program,
  type Sampler,
  type Stage,
  type Texture,
  type UniformBlock,
} from '@mordant/ir';

export interface Used<T> {
  readonly name: string;
  readonly resource: T;
  readonly stages: Stage[];
}

export interface PassResources {
  readonly blocks: readonly Used<UniformBlock>[];
  readonly textures: readonly Used<Texture>[];
  readonly samplers: readonly Used<Sampler>[];
}

export function resourcesOf(program: Program): PassResources {
  function collect<T extends Pick<Texture, 'placement'>>(
    listOf: (stage: Stage) => readonly T[],
    nameOf: (resource: T) => string,
  ): Used<T>[] {
    const used = new Map<T, Used<T>>();
    for (const stage of STAGES) {
      for (const resource of listOf(stage)) {
        if (!used.has(resource)) used.set(resource, { name: nameOf(resource), resource, stages: [] });
        used.get(resource)!.stages.push(stage);
      }
    }
    return [...used.values()].toSorted((a, b) => byPlacement(a.resource, b.resource));
  }
  return {
    blocks: collect(
      (stage) => interfaceOf(program[stage]).blocks,
      (block) => block.type.name,
    ),
    textures: collect(
      (stage) => interfaceOf(program[stage]).textures,
      (texture) => texture.name,
    ),
    samplers: collect(
      (stage) => interfaceOf(program[stage]).samplers,
      (sampler) => sampler.name,
    ),
  };
}
