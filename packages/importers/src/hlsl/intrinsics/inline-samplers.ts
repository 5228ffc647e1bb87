/** Unity takes a sampler's state from a name such as `sampler_point_clamp`. Here it is the texture's, so the two must agree. */

import { comparesDepth, coordinateCount, isCube, isGather, type Sampler, type TextureMode } from '@mordant/ir';
import type { TextureArgument } from '../../library/front-end.js';
import type { Context, SamplerTerm } from '../context.js';

type State = NonNullable<Sampler['state']>;

const WRAPS: Readonly<Record<string, State['wrap'][0]>> = {
  clamp: 'clamp-to-edge',
  repeat: 'repeat',
  mirror: 'mirror-repeat',
};

/** A word may be followed by the axes that it is for, as in `ClampU_RepeatV`. */
function wrapsIn(name: string, axes: string): (string | undefined)[] {
  const words = [...name.matchAll(/(clamp|repeat|mirroronce|mirror)(u?v?w?)/g)];
  return [...axes].map(
    (axis) => (words.find((word) => word[2]!.includes(axis)) ?? words.find((word) => !word[2]))?.[1],
  );
}

export function checkInlineSampler(
  context: Context,
  bound: TextureArgument | undefined,
  { name }: SamplerTerm,
  mode: TextureMode,
): void {
  const state = (comparesDepth(mode) ? bound?.sampler : (bound?.rawSampler ?? bound?.sampler))?.state;
  const words = name?.text.toLowerCase() ?? '';
  const wraps = bound ? wrapsIn(words, 'uvw'.slice(0, coordinateCount(bound.texture))) : [];
  if (!bound || !state || !/point|linear/.test(words) || !wraps.some(Boolean)) return;
  if (wraps.includes('mirroronce'))
    context.fail(
      'unsupported',
      `\`${name!.text}\` mirrors once, which few targets can.`,
      'Clamp, and take `abs` of the coordinates.',
    );

  // A gather does not filter.
  const filter = isGather(mode) ? state.filter : words.includes('point') ? 'nearest' : 'linear';
  // A cube has no edges.
  const wrap = wraps.map((word, axis) => (word && !isCube(bound.texture.dimension) ? WRAPS[word] : state.wrap[axis]));
  if (filter === state.filter && wrap.every((wanted, axis) => wanted === state.wrap[axis])) return;
  const spelt = new Set(wrap).size === 1 ? `'${wrap[0]}'` : `['${wrap.join("', '")}']`;
  context.fail(
    'bad-option',
    `\`${name!.text}\` has a different sampler state from the texture \`${bound.texture.name}\`, which has its own sampler.`,
    `Declare the texture with \`{ filter: '${filter}', wrap: ${spelt} }\`, or rename the sampler.`,
  );
}
