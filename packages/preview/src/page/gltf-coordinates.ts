/** A glTF gives each texture a set of coordinates and a transform. The library has `uv2` for occlusion, and `uv` for the rest. */

import type { GLTF } from '@gltf-transform/core';

interface Transform {
  readonly offset?: readonly [number, number];
  readonly rotation?: number;
  readonly scale?: readonly [number, number];
  readonly texCoord?: number;
}

export type Placement = Required<Transform>;

function placementOf(info: GLTF.ITextureInfo | undefined): Placement {
  const transform = (info?.extensions?.['KHR_texture_transform'] ?? {}) as Transform;
  const { offset = [0, 0], rotation = 0, scale = [1, 1], texCoord = info?.texCoord ?? 0 } = transform;
  return { offset, rotation, scale, texCoord };
}

/** `uv2` is undefined where no texture says what it is. */
export function placementsOf(material: GLTF.IMaterial | undefined): { uv: Placement; uv2: Placement | undefined } {
  const { normalTexture, emissiveTexture, occlusionTexture, pbrMetallicRoughness: pbr, name } = material ?? {};
  const maps = [pbr?.baseColorTexture, pbr?.metallicRoughnessTexture, normalTexture, emissiveTexture];
  const [uv = placementOf(undefined), ...others] = maps.flatMap((info) => (info ? placementOf(info) : []));
  if (others.some((other) => JSON.stringify(other) !== JSON.stringify(uv))) {
    throw new Error(
      `The textures of ${name ? `its material "${name}"` : 'one of its materials'} differ in their coordinates or transforms, and a shader reads them all at one \`uv\`.`,
    );
  }
  return { uv, uv2: occlusionTexture && placementOf(occlusionTexture) };
}

/** Scaled, then rotated anticlockwise in a picture whose `v` runs down, then moved. */
export function placed([u, v]: readonly number[], { offset, rotation, scale }: Placement): number[] {
  const [x, y, cos, sin] = [u! * scale[0], v! * scale[1], Math.cos(rotation), Math.sin(rotation)];
  return [cos * x + sin * y + offset[0], cos * y - sin * x + offset[1]];
}
