/** Puts back what the library changes or drops between reading a model and writing it. */

import type { GLTF } from '@gltf-transform/core';

/** The model as it was read. */
export interface Original {
  readonly json: GLTF.IGLTF;
  /** For each of its images, the index that it has now. */
  readonly imageIndices: readonly number[];
}

export function restore(original: Original, written: GLTF.IGLTF): void {
  // The library gives a camera that has no far plane one at 100.
  if (original.json.cameras) written.cameras = original.json.cameras;
  restoreTransforms(original.json, written);
  restoreSamplers(original.json, written);
  restoreTextures(original, written);
}

/** The library takes a matrix apart, which loses a shear, or the turn of what is flattened. Nodes keep their order. */
function restoreTransforms({ nodes = [] }: GLTF.IGLTF, written: GLTF.IGLTF): void {
  for (const [index, node] of (written.nodes ?? []).entries()) {
    for (const key of ['matrix', 'translation', 'rotation', 'scale'] as const) {
      const numbers = nodes[index]![key];
      if (numbers) node[key] = numbers;
      else delete node[key];
    }
  }
}

const REPEAT = 10_497;

const stateOf = ({ magFilter, minFilter, wrapS = REPEAT, wrapT = REPEAT }: GLTF.ISampler = {}): string =>
  [magFilter, minFilter, wrapS, wrapT].join();

/** Equal ones have become one, which takes each property from the first that has it. */
function firstsBy<T extends object>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> {
  const firsts = new Map<string, T>();
  for (const item of items) firsts.set(keyOf(item), { ...item, ...firsts.get(keyOf(item)) });
  return firsts;
}

type Labelled = Pick<GLTF.ISampler, 'name' | 'extras'>;

/** The library has no objects for samplers and textures, and so drops their names and extras. */
function label(made: Labelled, { name, extras }: Labelled = {}): void {
  Object.assign(made, name && { name }, extras && { extras });
}

function restoreSamplers({ samplers = [] }: GLTF.IGLTF, written: GLTF.IGLTF): void {
  const before = firstsBy(samplers, stateOf);
  for (const sampler of written.samplers ?? []) label(sampler, before.get(stateOf(sampler)));
}

/** The WebP, AVIF or KTX2 image that an extension puts before the texture's own. */
export const preferredImageOf = ({ extensions = {} }: GLTF.ITexture): number | undefined =>
  Object.values(extensions)
    .map((extension) => (extension as { source?: number }).source)
    .find((source) => source !== undefined);

const imageOf = (texture: GLTF.ITexture): number => preferredImageOf(texture) ?? texture.source ?? -1;

/** The library also forgets the PNG or JPEG that a texture falls back on, where a loader lacks its extension. */
function restoreTextures({ json, imageIndices }: Original, written: GLTF.IGLTF): void {
  const keyOf = (image: number | undefined, { samplers }: GLTF.IGLTF, { sampler = -1 }: GLTF.ITexture): string =>
    `${image} ${stateOf(samplers?.[sampler])}`;
  const before = firstsBy(json.textures ?? [], (texture) => keyOf(imageIndices[imageOf(texture)], json, texture));
  for (const texture of written.textures ?? []) {
    const old = before.get(keyOf(imageOf(texture), written, texture));
    label(texture, old);
    if (old?.source !== undefined && preferredImageOf(old) !== undefined) texture.source = imageIndices[old.source]!;
  }
}
