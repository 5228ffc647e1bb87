/** How a shader reads its own textures, for the tools that look at the images. */

import { eachStage, engineTexturesOf, walk, type RecordableShader, type Texture } from '@mordant/ir';
import { Demand } from '@mordant/passes';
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
  for (const { stages, resources } of passes) {
    for (const { body } of eachStage(stages).map(({ module }) => module)) {
      const demand = new Demand(body);
      walk(body, (read) => {
        if (read.op !== 'texture' || read.mode === 'size' || engineTexturesOf(shader).includes(read.texture.name))
          return;
        const { name, resource: texture } = resources.textures.find((used) => used.name === read.texture.name)!;
        const state = resources.samplers.find((used) => used.name === read.sampler?.name)?.resource.state;
        const use = uses.get(name) ?? uses.set(name, { texture, bits: 0, wantsMipmaps: false }).get(name)!;
        use.bits |= demand.of(read);
        use.wantsMipmaps ||= state !== undefined && state.mipmap !== 'none';
      });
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
