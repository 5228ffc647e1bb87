import type { CompareFunction, SamplerState, Wrap } from '@mordant/format';
import { capitalised, getOrInsert, type Sampler } from '@mordant/ir';
import { checkChoice, checkInteger } from './declarations.js';
import { fail } from './errors.js';

/** How a texture is filtered and wrapped. */
export interface SamplerOptions {
  /** Default: `linear`. */
  readonly filter?: SamplerState['filter'];
  /** Default: the same as `filter`; `none` for depth textures. */
  readonly mipmap?: SamplerState['mipmap'];
  /** One for all axes, or one for each. Default: `repeat` for 2D colour textures, otherwise `clamp-to-edge`. */
  readonly wrap?: Wrap | readonly [Wrap, Wrap, Wrap?];
  /** From 1, the default, to 16. Needs linear filtering and mipmaps. */
  readonly anisotropy?: number;
}

export const SAMPLER_OPTIONS = ['filter', 'mipmap', 'wrap', 'anisotropy'];

// prettier-ignore
export const COMPARE_FUNCTIONS: readonly CompareFunction[] = [
  'never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always',
];

const WRAP_WORDS: Record<Wrap, string> = { repeat: 'repeat', 'clamp-to-edge': 'clamp', 'mirror-repeat': 'mirror' };

export function resolveSamplerState(
  options: SamplerOptions,
  defaultWrap: Wrap,
  compare?: CompareFunction,
): SamplerState {
  const filter = checkChoice('`filter`', options.filter ?? 'linear', ['linear', 'nearest'] as const);
  const mipmap = checkChoice('`mipmap`', options.mipmap ?? (compare ? 'none' : filter), [
    'linear',
    'nearest',
    'none',
  ] as const);
  const anisotropy = checkInteger('`anisotropy`', options.anisotropy ?? 1, 1, 16);
  if (anisotropy > 1 && (filter !== 'linear' || mipmap !== 'linear')) {
    fail(
      'bad-option',
      'Anisotropic filtering needs `filter` and `mipmap` to be linear.',
      'Make both linear, or remove `anisotropy`.',
    );
  }
  const given = options.wrap ?? defaultWrap;
  const [u, v, w = v] = typeof given === 'string' ? [given, given] : given;
  const check = (wrap: Wrap): Wrap => checkChoice('`wrap`', wrap, Object.keys(WRAP_WORDS) as Wrap[]);
  const state: SamplerState = { filter, mipmap, wrap: [check(u), check(v), check(w)], anisotropy };
  return compare ? { ...state, compare: checkChoice('`compare`', compare, COMPARE_FUNCTIONS) } : state;
}

const samplers = new Map<string, Sampler>();

/** Equal states share one sampler. Its name spells out its state, so equal names mean equal states. */
export function samplerFor(state: SamplerState): Sampler {
  const { filter, mipmap, wrap, anisotropy, compare } = state;
  const wraps = wrap.every((axis) => axis === wrap[0]) ? [wrap[0]] : wrap;
  const words = [
    filter,
    ...wraps.map((axis) => WRAP_WORDS[axis]),
    ...(mipmap === filter ? [] : [mipmap === 'none' ? 'no' : mipmap, 'mipmap']),
    ...(anisotropy > 1 ? [`anisotropy${anisotropy}`] : []),
    ...(compare ? ['compare', ...compare.split('-')] : []),
  ];
  const name = words.reduce((joined, word) => joined + capitalised(word));
  return getOrInsert(samplers, name, () => ({ name, state }));
}
