/** three.js keeps some images bottom row first, and `uv` starts at the bottom on some meshes. Shaders see neither. */

import type { VariantManifest } from '@mordant/format';
import type { BufferGeometry, Texture } from 'three';
import { BLOCKS } from '../contract.js';

/** The textures that a variant reads on the screen, in the world or as tables. The rest are maps, on `uv`. */
export const imagesOf = ({ passes }: VariantManifest): string[] =>
  passes.flatMap(
    ({ blocks }) => blocks.find(({ name }) => name === BLOCKS.rows)?.members.map(({ name }) => name) ?? [],
  );

export const isDrawn = (texture: Texture): boolean =>
  texture.isRenderTargetTexture || 'isDepthTexture' in texture || 'isFramebufferTexture' in texture;

export function isBottomRowFirst(texture: Texture): boolean {
  if (isDrawn(texture)) return true;
  // WebGL cannot flip these as it uploads them.
  const isAsGiven =
    'isCompressedTexture' in texture ||
    'isExternalTexture' in texture ||
    (typeof ImageBitmap !== 'undefined' && texture.image instanceof ImageBitmap);
  return texture.flipY && !isAsGiven;
}

/** three.js's own geometries count from the bottom. A loaded one does not say, but its textures were loaded to suit it. */
export function uvStartsAtBottom(
  geometry: BufferGeometry,
  maps: readonly Texture[],
  images: readonly Texture[],
): boolean {
  if ('parameters' in geometry) return true;
  const witnesses = maps.length > 0 ? maps : images.filter((image) => !isDrawn(image));
  return witnesses.length > 0 && witnesses.every(isBottomRowFirst);
}
