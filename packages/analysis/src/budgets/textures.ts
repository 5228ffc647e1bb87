/** Which textures a variant binds, and which part of the material needs each. */

import {
  append,
  engineTexturesOf,
  masksOf,
  textureReadsOf,
  type BuiltVariant,
  type Note,
  type Owner,
  type TextureRead,
} from '@mordant/ir';
import { located } from '../located.js';
import type { TextureReport } from '../report.js';

export function titleOf({ shader, variant }: BuiltVariant): string {
  return shader.variants.length === 1 ? `\`${shader.name}\`` : `Variant \`${variant.name}\` of \`${shader.name}\``;
}

/** In order of first use. */
export function reportTextures(built: BuiltVariant): TextureReport[] {
  const reads = new Map<string, TextureRead[]>();
  for (const read of built.passes.flatMap(textureReadsOf)) append(reads, read.texture.name, read);
  return [...reads].map(([name, found]) => {
    const origins = found.flatMap((read) => read.origins);
    const broughtBy = [...new Set(origins.flatMap(({ owner }) => usersOf(owner, name, built)))];
    return located(
      { name, owner: engineTexturesOf(built.shader).includes(name) ? 'engine' : 'material', broughtBy } as const,
      origins,
    );
  });
}

/** The atlas samples on behalf of the effects whose masks are in the texture. */
function usersOf(owner: Owner, texture: string, { shader, variant }: BuiltVariant): string[] {
  if (owner.kind !== 'atlas') return [owner.name];
  const masks = masksOf(shader)
    .filter((mask) => mask.texture === texture)
    .map(({ name }) => name);
  return variant.effects.filter((effect) => effect.masks.some((mask) => masks.includes(mask))).map(({ name }) => name);
}

export function listTextures(textures: readonly TextureReport[]): Note[] {
  return textures.map(({ name, broughtBy, position }) => ({
    message: `\`${name}\` comes from ${broughtBy.join(', ')}.`,
    position,
  }));
}
