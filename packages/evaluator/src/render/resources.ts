import { runPackingProgram, toCells } from '@mordant/format';
import { bakeOf, packingProgramOf, type BuiltPass, type BuiltVariant } from '@mordant/ir';
import { Resources, type Bindings } from '../resources.js';

/** The names of the textures that are neither given nor baked. */
export function neutralTexturesOf(passes: readonly BuiltPass[], given: object): string[] {
  const plain = passes.flatMap(({ resources }) => resources.textures).filter(({ resource }) => !bakeOf(resource));
  return [...new Set(plain.map(({ name }) => name))].filter((name) => !Object.hasOwn(given, name));
}

/** What a host would bind for a pass, with the material's block packed from `params`. */
export function resourcesFor(
  { shader, materialBlock }: BuiltVariant,
  { resources }: BuiltPass,
  params: object | undefined,
  bindings: Bindings,
): Resources {
  const material = runPackingProgram(packingProgramOf(materialBlock), toCells(shader.parameters, params));
  const uniforms = { ...bindings.uniforms, [materialBlock.variable.type.name]: material };
  const declared = {
    textures: resources.textures.map(({ resource }) => resource),
    samplers: resources.samplers.map(({ resource }) => resource),
  };
  return new Resources({ ...bindings, uniforms }, declared);
}
