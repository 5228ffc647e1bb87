/** How a shader reads its own textures, for the tools that look at the images. */

import { channelsSampledIn } from '@mordant/analysis';
import { engineTexturesOf, getOrInsert, type RecordableShader, type Texture } from '@mordant/ir';
import { buildVariant } from './build-variant.js';

export interface TextureUse extends Required<Pick<Texture, 'name' | 'colorSpace' | 'dimension' | 'neutral'>> {
  /** The letters of `rgba` that some variant reads. */
  readonly channels: string;
  readonly wantsMipmaps: boolean;
}

/** Over all variants, since they share their images. Throws a `ShaderError` for a faulty shader. */
export function textureUsesOf(shader: RecordableShader, instrumented: boolean): TextureUse[] {
  const uses = new Map<string, { texture: Texture; bits: number; wantsMipmaps: boolean }>();
  const passes = shader.variants.flatMap(
    (variant) => buildVariant(shader, variant, { instrumented, without: [] }).passes,
  );
  for (const pass of passes) {
    for (const { read, texture, channels } of channelsSampledIn(pass)) {
      if (engineTexturesOf(shader).includes(texture.name)) continue;
      const state = pass.resources.samplers.find((used) => used.name === read.sampler?.name)?.resource.state;
      const use = getOrInsert(uses, texture.name, () => ({ texture, bits: 0, wantsMipmaps: false }));
      use.bits |= channels;
      use.wantsMipmaps ||= state !== undefined && state.mipmap !== 'none';
    }
  }
  return [...uses].map(([name, { texture, bits, wantsMipmaps }]) => ({
    name,
    colorSpace: texture.colorSpace!,
    dimension: texture.dimension,
    neutral: texture.neutral!,
    channels: ['r', 'g', 'b', 'a'].filter((_, index) => bits & (1 << index)).join(''),
    wantsMipmaps,
  }));
}
