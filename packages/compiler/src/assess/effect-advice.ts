import { listed, type Excess } from '@mordant/analysis';
import type { BuiltVariant } from '@mordant/ir';
import { VariantBuilds } from '../variant-builds.js';

/** The most choices that the advice lists. */
const MAX_CHOICES = 3;

/** Effects that are left out, and the figure without them. */
interface Trial {
  readonly names: readonly string[];
  readonly amount: number;
}

/** Which effects to leave out of the variant's tier. Each figure comes from building it that way. */
export function adviseOnEffects(builds: VariantBuilds, { measure, limit }: Excess): string[] {
  const built = builds.shipped;
  const { effects, tier } = built.variant;
  const trial = (chosen: readonly string[]): Trial => {
    const names = withDependants(built, chosen);
    const rebuilt = builds.tryWithout(names);
    return { names, amount: rebuilt ? measure(rebuilt) : Infinity };
  };
  const say = ({ names, amount }: Trial): string =>
    `Leaving ${listed(names.map((name) => `\`${name}\``))} out of tier \`${tier}\` brings it to ${amount}.`;

  const singles = effects
    .map(({ name }) => trial([name]))
    .toSorted((a, b) => Number(a.amount > b.amount) - Number(a.amount < b.amount));
  const enough = singles.filter(({ amount }) => amount <= limit);
  // The smallest saving that is enough comes first.
  if (enough.length > 0) return enough.toReversed().slice(0, MAX_CHOICES).map(say);
  for (let count = 2; count <= singles.length; count++) {
    const several = trial(singles.slice(0, count).flatMap(({ names }) => names));
    if (several.amount <= limit) return [say(spareWhatCanStay(several, trial, limit))];
  }
  return [];
}

/** Effects that save only together rank no higher than useless ones, so this puts back each that can stay. */
function spareWhatCanStay(enough: Trial, trial: (chosen: readonly string[]) => Trial, limit: number): Trial {
  return enough.names.reduce((best, name) => {
    const fewer = trial(best.names.filter((other) => other !== name));
    return fewer.amount <= limit ? fewer : best;
  }, enough);
}

/** A parasitic effect is removed with the last ordinary effect that pays for its mask. */
function withDependants({ variant: { effects } }: BuiltVariant, chosen: readonly string[]): string[] {
  const paidFor = effects
    .filter(({ name, parasitic }) => !parasitic && !chosen.includes(name))
    .flatMap(({ masks }) => masks);
  const goes = ({ name, parasitic, masks }: (typeof effects)[number]): boolean =>
    chosen.includes(name) || (parasitic && masks.some((mask) => !paidFor.includes(mask)));
  return effects.filter(goes).map(({ name }) => name);
}
