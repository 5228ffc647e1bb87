import type { SamplerState } from '../backend.js';

const ADDRESSES = { repeat: 'repeat', 'clamp-to-edge': 'clamp_to_edge', 'mirror-repeat': 'mirrored_repeat' };

/** A sampler whose state stands in the code. Metal's defaults are no mipmaps and no anisotropy. */
export function declareSampler(name: string, { filter, mipmap, wrap, anisotropy, compare }: SamplerState): string {
  const addresses = wrap.every((axis) => axis === wrap[0])
    ? [`address::${ADDRESSES[wrap[0]]}`]
    : wrap.map((axis, index) => `${'str'[index]}_address::${ADDRESSES[axis]}`);
  const options = [
    `filter::${filter}`,
    ...(mipmap === 'none' ? [] : [`mip_filter::${mipmap}`]),
    ...addresses,
    ...(anisotropy > 1 ? [`max_anisotropy(${anisotropy})`] : []),
    ...(compare ? [`compare_func::${compare.replace('-', '_')}`] : []),
  ];
  return `constexpr sampler ${name}(${options.join(', ')});`;
}
