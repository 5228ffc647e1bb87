/** What each effect adds to a variant's figures. */

import { MEASURES, toBound, type EffectCosts, type Measure, type Totals } from '@mordant/analysis';
import { VariantBuilds } from '../variant-builds.js';

const MEASURE_NAMES = Object.keys(MEASURES) as Measure[];

type Figures = Record<Measure, number>;

const figuresFrom = (figureOf: (measure: Measure) => number): Figures =>
  Object.fromEntries(MEASURE_NAMES.map((name) => [name, figureOf(name)])) as Figures;

const toTotals = (figures: Figures): Totals =>
  Object.fromEntries(MEASURE_NAMES.map((name) => [name, toBound(figures[name])])) as unknown as Totals;

/** An effect costs what removing it saves. The rows add up to the total. */
export function attributeCosts(builds: VariantBuilds): EffectCosts {
  const figuresOf = (without: readonly string[]): Figures => {
    const rebuilt = builds.tryWithout(without);
    return figuresFrom((name) => (rebuilt ? MEASURES[name](rebuilt) : Number.NaN));
  };
  const names = builds.shipped.variant.effects.map(({ name }) => name);
  const [total, base] = [figuresOf([]), figuresOf(names)];
  const savings = names.map((name) => {
    const without = names.length === 1 ? base : figuresOf([name]);
    const isHidden = (measure: Measure): boolean => without[measure] === Infinity && total[measure] === Infinity;
    // Next to another effect's unbounded loop, removing this one shows no saving. So measure what it adds to the base.
    const alone = MEASURE_NAMES.some(isHidden) ? figuresOf(names.filter((other) => other !== name)) : total;
    return figuresFrom((measure) =>
      isHidden(measure) ? alone[measure] - base[measure] : total[measure] - without[measure],
    );
  });
  const shared = figuresFrom((measure) =>
    savings.reduce((rest, saved) => rest - saved[measure], total[measure] - base[measure]),
  );
  return {
    total: toTotals(total),
    base: toTotals(base),
    effects: names.map((name, index) => ({ name, ...toTotals(savings[index]!) })),
    shared: toTotals(shared),
  };
}
