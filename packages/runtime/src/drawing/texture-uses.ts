import { named, type Bindings, type SamplerState, type TextureBinding } from '@mordant/format';

/** One texture of one pass. */
export interface TextureUse extends TextureBinding {
  readonly state: SamplerState;
  readonly filters: boolean;
  /** Uses with equal keys can share one copy of an image, or one neutral texture. */
  readonly key: string;
  readonly neutralKey: string;
}

/** For a texture that is only fetched from. */
const UNFILTERED: SamplerState = {
  filter: 'nearest',
  mipmap: 'nearest',
  wrap: ['repeat', 'repeat', 'repeat'],
  anisotropy: 1,
};

export const isFiltering = ({ filter, mipmap }: SamplerState): boolean => filter === 'linear' || mipmap === 'linear';

export function textureUsesOf({ textures, samplers }: Bindings): TextureUse[] {
  return textures.map((binding) => {
    const { dimension, depth, sampleType, colorSpace, neutral } = binding;
    const state = named(samplers, binding.sampler ?? undefined)?.state ?? UNFILTERED;
    const filters = isFiltering(state);
    const [key, neutralKey] = [[colorSpace, filters, state.mipmap === 'none'], neutral].map((rest) =>
      String([dimension, depth, sampleType, rest]),
    );
    return { ...binding, state, filters, key: key!, neutralKey: neutralKey! };
  });
}

/** The number of layers in its neutral texture. */
export const layersOf = ({ dimension }: TextureUse): number => (dimension.startsWith('cube') ? 6 : 1);
