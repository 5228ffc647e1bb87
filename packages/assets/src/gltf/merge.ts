/** Merges equal images, textures and materials. A name counts as a difference, unless `joinNamed` is set. */

import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Document, GLTF, Material, Property, Texture } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import { getOrInsert } from '@mordant/ir';
import { usersOf } from './materials.js';
import { renumberTextures, withImages } from './textures.js';

/** The name of what was merged away, and of what took its place. */
export interface Merge {
  readonly kind: 'image' | 'texture' | 'material';
  readonly from: string;
  readonly into: string;
}

/** For each item, the first that equals it. Only items with the same key are compared. */
function firstEquals<T>(items: readonly T[], keyOf: (item: T) => unknown[], equals: (a: T, b: T) => boolean): T[] {
  const kept = new Map<string, T[]>();
  return items.map((item) => {
    const key = JSON.stringify(keyOf(item));
    const rivals = getOrInsert(kept, key, () => []);
    return rivals.find((rival) => equals(rival, item)) ?? rivals[rivals.push(item) - 1]!;
  });
}

/** For each item, the index of its first equal once the others have gone. */
function indicesOf<T>(firsts: readonly T[]): number[] {
  const indices = new Map([...new Set(firsts)].map((first, index) => [first, index]));
  return firsts.map((first) => indices.get(first)!);
}

/** Equality takes in extras and extensions. */
function mergeProperties<T extends Property>(
  kind: Merge['kind'],
  items: readonly T[],
  keyOf: (item: T) => unknown[],
  joinNamed: boolean,
): { merges: Merge[]; indices: number[] } {
  const ignored = new Set(['name', 'uri']);
  const firsts = firstEquals(
    items,
    (item) => [joinNamed || item.getName(), keyOf(item)],
    (a, b) => a.equals(b, ignored),
  );
  const merges = items.flatMap((item, index) => {
    const first = firsts[index]!;
    if (first === item) return [];
    const merge = { kind, from: item.getName(), into: first.getName() };
    for (const user of usersOf(item)) user.swap(item, first);
    item.dispose();
    return merge;
  });
  return { merges, indices: indicesOf(firsts) };
}

const digestOf = (image: Texture): string[] => [
  createHash('sha256')
    .update(image.getImage() ?? '')
    .digest('hex'),
];

/** Materials are often duplicated with their images, and are equal only once these have merged. */
export function mergeTextures(
  document: Document,
  { textures = [], samplers = [] }: GLTF.IGLTF,
  joinNamed: boolean,
): { merges: Merge[]; textures: GLTF.ITexture[] } {
  const images = mergeProperties('image', document.getRoot().listTextures(), digestOf, joinNamed);
  const all = textures.map((texture) => withImages(texture, images.indices));
  const labelled = (item: { name?: string } = {}): object => ({ ...item, name: joinNamed || (item.name ?? '') });
  const contentOf = (texture: GLTF.ITexture): object => ({
    ...labelled(texture),
    sampler: labelled(samplers[texture.sampler ?? -1]),
  });
  const firsts = firstEquals(
    all,
    ({ source, extensions }) => [source, extensions],
    (a, b) => isDeepStrictEqual(contentOf(a), contentOf(b)),
  );
  renumberTextures(document, indicesOf(firsts));
  const merges = all.flatMap((texture, index): Merge[] =>
    texture === firsts[index] ? [] : [{ kind: 'texture', from: texture.name ?? '', into: firsts[index]!.name ?? '' }],
  );
  return { merges: [...images.merges, ...merges], textures: [...new Set(firsts)] };
}

export function mergeMaterials(document: Document, joinNamed: boolean): Merge[] {
  const root = document.getRoot();
  const numbers = new Map(root.listTextures().map((texture, index) => [texture, index]));
  const keyOf = (material: Material): unknown[] => [
    material.getBaseColorFactor(),
    material.getRoughnessFactor(),
    material.getMetallicFactor(),
    material.getEmissiveFactor(),
    material.getDoubleSided(),
    Object.entries(material.getExtras()).map(String).toSorted(),
    numbers.get(material.getBaseColorTexture()!),
    numbers.get(material.getEmissiveTexture()!),
    material.getBaseColorTextureInfo()?.getExtension<Transform>('KHR_texture_transform')?.getOffset(),
  ];
  return mergeProperties('material', root.listMaterials(), keyOf, joinNamed).merges;
}
