import type { Bound, Report, VariantReport } from '@mordant/analysis';
import type { LimitName } from '@mordant/targets';
import { spellBound, spellBounds, table, type Block, type Text } from './blocks.js';

const HEAD = ['Shader', 'Variant', 'Textures', 'Samples', 'Bytes', 'All textures', 'Samplers', 'Buffers'];

/** A figure beside its limit. The mark repeats what the colour says, for output that has no colour. */
export function against(used: Bound, limit: Bound | undefined, shown = spellBound(used)): Text {
  if (limit === undefined || limit === null) return { text: shown };
  return (used ?? Infinity) > limit ? { text: `${shown} / ${limit} !`, tone: 'bad' } : { text: `${shown} / ${limit}` };
}

export function budgetTable({ shaders }: Report): Block[] {
  const rows = shaders.flatMap(({ name, variants }) =>
    variants.map((variant, index) => [index === 0 ? name : '', variant.name, ...cellsOf(variant)]),
  );
  return table(HEAD, 2, rows);
}

function cellsOf(variant: VariantReport): Text[] {
  const { materialTextures, budget, uniformBytes, platforms, mostSamples: samples = variant.samples } = variant;
  // The limit of the chosen target that leaves the least room.
  const tightest = (name: LimitName): Text => {
    const room = ({ used, limit }: { used: number; limit: Bound }): number => (limit ?? Infinity) - used;
    const [first] = platforms.map(({ limits }) => limits[name]).toSorted((a, b) => room(a) - room(b));
    // An engine that a material is exported to has no limit for what is its own concern.
    return first && (first.limit !== null || first.used > 0) ? against(first.used, first.limit) : { text: '' };
  };
  return [
    against(materialTextures, budget.textures),
    against(samples.max, budget.samples, spellBounds(samples)),
    against(uniformBytes, budget.uniformBytes),
    ...(['textures', 'samplers', 'buffers'] as const).map(tightest),
  ];
}
