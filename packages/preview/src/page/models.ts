import { MODELS, type ModelName } from '@mordant/evaluator';
import type { Mesh } from '@mordant/format';
import type { TextureImage } from '@mordant/runtime';

export interface Part {
  readonly mesh: Mesh;
  /** Its own, by the library's names for textures. */
  readonly images: ReadonlyMap<string, TextureImage>;
}

/** It fits the unit sphere. */
export interface Model {
  readonly parts: readonly Part[];
  /** Where the floor goes. */
  readonly bottom: number;
}

export function modelOf(parts: readonly Part[]): Model {
  let bottom = 0;
  for (const { mesh } of parts) {
    const positions = mesh.attributes?.['position'] ?? [];
    for (let index = 1; index < positions.length; index += 3) bottom = Math.min(bottom, positions[index]!);
  }
  return { parts, bottom };
}

export const BUILT_IN_MODELS = Object.keys(MODELS) as ModelName[];

const made = new Map<ModelName | Mesh, Model>();

export function plainModel(mesh: ModelName | Mesh): Model {
  if (!made.has(mesh))
    made.set(mesh, modelOf([{ mesh: typeof mesh === 'string' ? MODELS[mesh]() : mesh, images: new Map() }]));
  return made.get(mesh)!;
}
