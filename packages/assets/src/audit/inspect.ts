/** The plain facts about an image, before any advice. */

import { createHash } from 'node:crypto';
import { isKtx2, readKtx2, type Ktx2Image } from '../images/ktx2.js';
import { decodePixels } from '../images/pixels.js';
import { RGBA8 } from './formats.js';

export interface Image extends Omit<Ktx2Image, 'rgba' | 'isSrgb' | 'hasMipmaps'> {
  /** Only a KTX2 file states these two. For other formats, the loader chooses. */
  readonly isSrgb?: boolean;
  readonly hasMipmaps?: boolean;
  readonly hasProfile: boolean;
  /** Its red, green and blue are one and the same. */
  readonly isGrey: boolean;
  /** The one value of each channel that has only one. Absent where the pixels are compressed. */
  readonly constants: ReadonlyMap<string, number> | undefined;
}

function constantsIn(rgba: Uint8Array): Map<string, number> {
  const constants = new Map<string, number>();
  for (const [first, letter] of ['r', 'g', 'b', 'a'].entries()) {
    let at = first;
    while (at < rgba.length && rgba[at] === rgba[first]) at += 4;
    if (at >= rgba.length) constants.set(letter, rgba[first]!);
  }
  return constants;
}

function isGrey(rgba: Uint8Array): boolean {
  for (let at = 0; at < rgba.length; at += 4) if (rgba[at] !== rgba[at + 1] || rgba[at] !== rgba[at + 2]) return false;
  return true;
}

export async function inspectImage(bytes: Uint8Array, name: string): Promise<Image> {
  if (isKtx2(bytes)) {
    const { rgba, ...image } = readKtx2(bytes, name);
    return {
      ...image,
      hasProfile: false,
      isGrey: rgba !== undefined && isGrey(rgba),
      constants: rgba && constantsIn(rgba),
    };
  }
  const { width, height, data, hasAlpha, hasProfile } = await decodePixels(bytes, name);
  return {
    width,
    height,
    depth: 1,
    layers: 1,
    format: RGBA8,
    isCube: false,
    isFloat: false,
    hasProfile,
    isGrey: isGrey(data),
    levels: 0,
    digest: createHash('sha256').update(`${width} ${height}`).update(data).digest('hex'),
    channels: hasAlpha ? 'rgba' : 'rgb',
    constants: constantsIn(data),
  };
}
