import type { Bound, Estimates, VariantReport } from '@mordant/analysis';
import type { LimitName } from '@mordant/targets';
import { element, type Child } from '../dom.js';

const PALETTE = ['#7d8594', '#e8a33d', '#5fb0e6', '#43b58f', '#e6d55a', '#d98bbd', '#e0784f', '#a594e8'];

function meter(
  label: string,
  used: Bound | undefined,
  limit: Bound | undefined,
  shown = String(used ?? 'any'),
): HTMLElement {
  const hasLimit = typeof limit === 'number';
  const share = hasLimit ? (used ?? Infinity) / limit : 0;
  return element(
    'div',
    { className: `meter ${share > 1 ? 'bad' : ''}` },
    element('span', {}, label),
    element('b', {}, used === undefined ? '…' : shown, hasLimit && element('small', {}, ` / ${limit}`)),
    hasLimit && element('i', {}, element('i', { style: `width: ${100 * Math.min(share, 1)}%` })),
  );
}

function costBar({ base, effects, shared }: NonNullable<VariantReport['costs']>): Child[] {
  const parts = [{ ...base, name: 'base and engine' }, ...effects, { ...shared, name: 'shared' }].filter(
    ({ instructions }) => instructions! > 0,
  );
  const colorOf = (index: number): string => `background: ${PALETTE[index % PALETTE.length]}`;
  const segments = parts.map(({ instructions }, index) =>
    element('span', { style: `flex: ${instructions}; ${colorOf(index)}` }),
  );
  const legend = parts.map(({ name, instructions }, index) =>
    element('span', {}, element('i', { style: colorOf(index) }), `${name} `, element('b', {}, String(instructions))),
  );
  return [
    element('div', { className: 'bar' }, ...segments),
    element('p', { className: 'legend' }, '~Instructions', ...legend),
  ];
}

/** `costed` comes later than `variant`, since it takes a build for each effect. */
export function budgetPanel(
  variant: VariantReport,
  costed: VariantReport | undefined,
  warnings: readonly string[],
): Child[] {
  const { budget, mostSamples: samples = variant.samples, materialTextures, uniformBytes, platforms, proofs } = variant;
  const tightest = (label: string, name: LimitName): HTMLElement => {
    const room = ({ used, limit }: { used: number; limit: Bound }): number => (limit ?? Infinity) - used;
    const [first] = platforms.map(({ limits }) => limits[name]).toSorted((a, b) => room(a) - room(b));
    return meter(label, first!.used, first!.limit);
  };
  const costs = costed?.costs;
  const estimates = costed?.passes?.flatMap(({ stages }) => Object.values(stages).map((stage) => stage.estimates));
  // A budget holds for every stage, so its meter shows the costliest.
  const most = (figureOf: (stage: Estimates) => Bound): Bound | undefined => {
    const figures = estimates?.map(figureOf);
    return figures && (figures.includes(null) ? null : Math.max(...(figures as number[])));
  };
  return [
    element(
      'div',
      { className: 'meters' },
      meter('Textures', materialTextures, budget.textures),
      tightest('With the engine', 'textures'),
      tightest('Samplers', 'samplers'),
      meter(
        'Samples',
        samples.max,
        budget.samples,
        samples.min === samples.max ? undefined : `${samples.min} to ${samples.max ?? 'any'}`,
      ),
      meter('Uniform bytes', uniformBytes, budget.uniformBytes),
      meter(
        '~Arithmetic',
        most(({ arithmetic }) => arithmetic.longest.total),
        budget.arithmetic,
      ),
      meter(
        '~Registers',
        most(({ registers }) => registers),
        budget.registers,
      ),
    ),
    ...(costs ? costBar(costs) : []),
    ...proofs.map(({ effect, holds }) =>
      element(
        'p',
        { className: holds ? 'good' : 'bad' },
        holds ? `Proved: ${effect} adds no samples` : `Not proved: ${effect} may add samples`,
      ),
    ),
    ...warnings.map((warning) => element('pre', { className: 'warning' }, warning)),
  ];
}
