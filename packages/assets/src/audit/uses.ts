/** What an image is for: from a material, from a glTF's slots or, failing those, from its path. */

import type { Texture } from '@gltf-transform/core';
import {
  getTextureChannelMask,
  getTextureColorSpace,
  listTextureInfo,
  listTextureSlots,
} from '@gltf-transform/functions';
import type { ColorSpace } from '@mordant/format';
import { matchName, unqualified, wordsOf } from '../images/names.js';
import type { TextureAudit } from './report.js';

/** How a material or a model reads a texture. */
export interface TextureUse {
  readonly name: string;
  readonly colorSpace: ColorSpace;
  /** Letters of `rgba`. */
  readonly channels: string;
  readonly isNormal: boolean;
  readonly isCube: boolean;
  readonly wantsMipmaps: boolean;
}

export type Role = 'color' | 'data' | 'normal';

const ROLE_WORDS: Record<Role, readonly string[]> = {
  normal: ['normal', 'normals', 'nrm'],
  data: ['orm', 'occlusion', 'roughness', 'metalness', 'mask', 'masks', 'height'],
  color: ['baseColor', 'emissive', 'emission'],
};

/** Guesses the role from the last word of a name, ignoring a number or a qualifier. */
export function roleNamed(stem: string): Role | undefined {
  const found = matchName(unqualified(stem).replace(/\d+$/, ''), Object.values(ROLE_WORDS).flat())?.name;
  return (Object.keys(ROLE_WORDS) as Role[]).find((role) => ROLE_WORDS[role].includes(found ?? ''));
}

export function kindOf(path: string, isCube: boolean): TextureAudit['kind'] {
  const says = (pattern: RegExp): boolean => wordsOf(path).some((word) => pattern.test(word));
  if (says(/^(?:probes?|reflections?)\d*$/) || (isCube && !says(/^sky(?:box)?\d*$/))) return 'probe';
  return says(/^(?:ui|gui|hud|interface)$/) ? 'interface' : 'scene';
}

/** The six files of one probe differ only in this ending. */
export const withoutFace = (stem: string): string =>
  stem.replace(/[_.\- ](?:[pn][xyz]|(?:pos|neg)_?[xyz]|[+-][xyz]|left|right|up|down|top|bottom|front|back)$/i, '');

/** GL's `NEAREST` and `LINEAR`. */
const WITHOUT_MIPMAPS = new Set<number | null>([9728, 9729]);

const CHANNEL_BITS = { r: 0x1000, g: 0x100, b: 0x10, a: 0x1 };

const COLOR_SLOTS = /color|emissive|diffuse(?!TransmissionTexture)|specularGlossiness/i;

/** Undefined for an image that no material of the model has. `isMixed` if it is both colour and data. */
export function useInModel(texture: Texture): (TextureUse & { readonly isMixed: boolean }) | undefined {
  const slots = listTextureSlots(texture);
  if (slots.length === 0) return undefined;
  const mask = getTextureChannelMask(texture);
  // Alpha is linear in any format, so the slots that read only alpha can share with colour.
  const isData = (slot: string): boolean =>
    !COLOR_SLOTS.test(slot) && !/^(?:specular|sheenRoughness|diffuseTransmission)Texture$/.test(slot);
  const isColor = getTextureColorSpace(texture) === 'srgb';
  return {
    name: slots.join(', '),
    colorSpace: isColor ? 'srgb' : 'linear',
    channels: Object.entries(CHANNEL_BITS)
      .flatMap(([letter, bit]) => (mask & bit ? letter : []))
      .join(''),
    isNormal: slots.some((slot) => /normal/i.test(slot)),
    isCube: false,
    wantsMipmaps: !listTextureInfo(texture).some((info) => WITHOUT_MIPMAPS.has(info.getMinFilter())),
    isMixed: isColor && slots.some(isData),
  };
}
