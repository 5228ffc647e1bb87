/** What a material takes of a platform, together with the host's renderer. */

import { sizeOf, structType, type HostedVariant, type HostRenderer, type StructType } from '@mordant/ir';
import type { LimitName } from '@mordant/targets';

/** Hosts gather a material's uniforms into one block, in their order. */
export const blockOf = ({ uniforms }: HostedVariant): StructType =>
  structType(
    'Material',
    uniforms.map(({ variable: { name, type } }) => ({ name, type })),
  );

export const takenBy = (renderer: HostRenderer, name: LimitName): number =>
  name === 'textures' || name === 'varyings' ? renderer[name] : 0;

/** A wrapper may put several passes into one shader, so they count together. The other limits are the host's own concern. */
export function measureHosted(variant: HostedVariant, renderer: HostRenderer): (name: LimitName) => number | undefined {
  const countOf = (kind: 'varyings' | 'carried'): number =>
    new Set(variant.passes.flatMap((pass) => pass[kind].map(({ name }) => name))).size;
  const used: { [Name in LimitName]?: number } = {
    textures: renderer.textures + variant.textures.length,
    varyings: renderer.varyings + countOf('varyings') + (renderer.carriesInVaryings ? countOf('carried') : 0),
    blockBytes: sizeOf(blockOf(variant)),
  };
  return (name) => used[name];
}
