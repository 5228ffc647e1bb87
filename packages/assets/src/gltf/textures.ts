/**
 * The library has no objects for a glTF's textures and samplers. It makes new ones from each slot's image and filters, which
 * loses their names, extras and fallback images. So the file's own are kept aside, and a slot carries only the index of its
 * texture through the library. That goes in `magFilter`, which the library copies, compares and writes for every kind of slot.
 */

import { TextureInfo, type Document, type GLTF } from '@gltf-transform/core';

// The library takes a filter of 0 for none.
const filterFor = (index: number): GLTF.TextureMagFilter => (index + 1) as GLTF.TextureMagFilter;
const indexFrom = (filter: number): number => filter - 1;

/** Call this before the library reads `json`. */
export function markTextures(json: GLTF.IGLTF): void {
  json.samplers = (json.textures ?? []).map((texture, index) => {
    texture.sampler = index;
    return { magFilter: filterFor(index) };
  });
}

/** Gives each slot the texture whose index is `indices[old]`. */
export function renumberTextures(document: Document, indices: readonly number[]): void {
  const edges = document.getGraph().listEdges();
  for (const slot of new Set(edges.map((edge) => edge.getChild()))) {
    if (!(slot instanceof TextureInfo)) continue;
    const filter = slot.getMagFilter();
    if (filter) slot.setMagFilter(filterFor(indices[indexFrom(filter)]!));
  }
}

/** Replaces the textures that the library wrote with those that they stand for. Those that no slot uses go last. */
export function restoreTextures(written: GLTF.IGLTF, textures: readonly GLTF.ITexture[]): void {
  const used = (written.textures ?? []).map(({ sampler }) => indexFrom(written.samplers![sampler!]!.magFilter!));
  if (textures.length > 0) written.textures = [...new Set([...used, ...textures.keys()])].map((at) => textures[at]!);
}

/** The texture, and each extension that puts a WebP, AVIF or KTX2 image before its own. */
const sourcesOf = (texture: GLTF.ITexture): { source?: number }[] => [
  texture,
  ...(Object.values(texture.extensions ?? {}) as { source?: number }[]),
];

export const preferredImageOf = (texture: GLTF.ITexture): number | undefined =>
  sourcesOf(texture)
    .slice(1)
    .find(({ source }) => source !== undefined)?.source;

export function withImages(texture: GLTF.ITexture, indices: readonly number[]): GLTF.ITexture {
  const copy = structuredClone(texture);
  for (const holder of sourcesOf(copy)) if (holder.source !== undefined) holder.source = indices[holder.source]!;
  return copy;
}
