/** Puts back what the library changes or drops between reading a model and writing it. */

import type { GLTF } from '@gltf-transform/core';
import { restoreTextures } from './textures.js';

export interface Original {
  /** The model as it was read. */
  readonly json: GLTF.IGLTF;
  /** Its textures that were not merged, with the indices that their images have now. */
  readonly textures: readonly GLTF.ITexture[];
}

export function restore({ json, textures }: Original, written: GLTF.IGLTF): void {
  // The library gives a camera that has no far plane one at 100.
  if (json.cameras) written.cameras = json.cameras;
  // It gives an empty scene an empty list, which glTF forbids.
  for (const scene of written.scenes ?? []) if (scene.nodes.length === 0) Reflect.deleteProperty(scene, 'nodes');
  restoreTransforms(json, written);
  restoreTextures(written, textures);
  if (json.samplers) written.samplers = json.samplers;
  else delete written.samplers;
}

/** The library decomposes a matrix, which loses a shear, or the rotation at zero scale. Nodes keep their order. */
function restoreTransforms({ nodes = [] }: GLTF.IGLTF, written: GLTF.IGLTF): void {
  for (const [index, node] of (written.nodes ?? []).entries()) {
    for (const key of ['matrix', 'translation', 'rotation', 'scale'] as const) {
      const numbers = nodes[index]![key];
      if (numbers) node[key] = numbers;
      else delete node[key];
    }
  }
}
