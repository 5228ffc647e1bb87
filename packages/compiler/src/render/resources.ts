import { Resources, type Bindings } from '@mordant/evaluator';
import { packingProgramOf } from '@mordant/ir';
import { runPackingProgram, toCells } from '@mordant/runtime';
import type { BuiltPass, BuiltVariant } from '../build-variant.js';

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
