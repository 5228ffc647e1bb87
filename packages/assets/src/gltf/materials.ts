import { createHash } from 'node:crypto';
import { PropertyType, type Document, type Material, type Property, type Texture } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';

export const usersOf = (property: Property): Property[] =>
  property.listParents().filter(({ propertyType }) => propertyType !== PropertyType.ROOT);

const TRANSMITTING = ['KHR_materials_transmission', 'KHR_materials_diffuse_transmission', 'KHR_materials_volume'];

/** What lies behind it can show, be that its own far side. */
export const isSeeThrough = (material: Material | null): boolean =>
  material !== null &&
  (material.getAlphaMode() !== 'OPAQUE' || TRANSMITTING.some((name) => material.getExtension(name)));

/** What went, and what took its place. */
export interface Merge {
  readonly from: string;
  readonly into: string;
}

const IGNORED = new Set(['name']);

/** Only items with the same key are compared. Equality takes in extras and extensions. */
function mergeEqual<T extends Property>(
  items: readonly T[],
  keyOf: (item: T) => string,
  ignored: Set<string>,
): Merge[] {
  const kept = new Map<string, T[]>();
  return items.flatMap((item) => {
    const key = keyOf(item);
    const rivals = kept.get(key) ?? kept.set(key, []).get(key)!;
    const twin = rivals.find((rival) => rival.equals(item, ignored));
    if (!twin) {
      rivals.push(item);
      return [];
    }
    const merge = { from: item.getName(), into: twin.getName() };
    for (const user of usersOf(item)) user.swap(item, twin);
    item.dispose();
    return merge;
  });
}

export const digestOf = (texture: Texture): string =>
  createHash('sha256')
    .update(texture.getImage() ?? '')
    .digest('hex');

/** Slots are often duplicated with their images, so equal images merge first. */
export function mergeMaterials(document: Document): { materials: Merge[]; images: Merge[] } {
  const root = document.getRoot();
  const images = mergeEqual(root.listTextures(), digestOf, new Set([...IGNORED, 'uri']));
  const numbers = new Map(root.listTextures().map((texture, index) => [texture, index]));
  const keyOf = (material: Material): string =>
    JSON.stringify([
      material.getBaseColorFactor(),
      material.getRoughnessFactor(),
      material.getMetallicFactor(),
      material.getEmissiveFactor(),
      material.getDoubleSided(),
      Object.entries(material.getExtras()).map(String).toSorted(),
      numbers.get(material.getBaseColorTexture()!),
      numbers.get(material.getEmissiveTexture()!),
      material.getBaseColorTextureInfo()?.getExtension<Transform>('KHR_texture_transform')?.getOffset(),
    ]);
  return { images, materials: mergeEqual(root.listMaterials(), keyOf, IGNORED) };
}
