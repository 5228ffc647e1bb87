import {
  byPlacement,
  eachStage,
  interfaceOf,
  type ModuleInterface,
  type PassResources,
  type Program,
  type Texture,
  type Used,
} from '@mordant/ir';

export function resourcesOf(program: Program): PassResources {
  function collect<T extends Pick<Texture, 'placement'>>(
    listOf: (found: ModuleInterface) => readonly T[],
    nameOf: (resource: T) => string,
  ): Used<T>[] {
    const used = new Map<T, Used<T>>();
    for (const module of eachStage(program)) {
      for (const resource of listOf(interfaceOf(module))) {
        if (!used.has(resource)) used.set(resource, { name: nameOf(resource), resource, stages: [] });
        used.get(resource)!.stages.push(module.stage);
      }
    }
    return [...used.values()].toSorted((a, b) => byPlacement(a.resource, b.resource));
  }
  const ownName = ({ name }: Pick<Texture, 'name' | 'placement'>): string => name;
  return {
    blocks: collect(
      ({ blocks }) => blocks,
      ({ type }) => type.name,
    ),
    textures: collect(({ textures }) => textures, ownName),
    samplers: collect(({ samplers }) => samplers, ownName),
    storageBuffers: collect(({ storageBuffers }) => storageBuffers, ownName),
    storageTextures: collect(({ storageTextures }) => storageTextures, ownName),
  };
}
