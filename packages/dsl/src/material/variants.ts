import { BUDGET_KEYS, MAX_VARIANTS, type Budget, type Variant } from '@mordant/ir';
import { checkChoice, checkDistinct, checkFileName, checkInteger, checkKeys, checkList } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { DEFAULT_TIER } from '../shaders/plain-shader.js';
import { Effect } from './effect.js';
import { Engine } from './engine.js';

/** One quality level of a material. */
export interface Tier {
  /** Effects that this tier leaves out. They leave no code and no binding. */
  readonly without?: readonly (Effect | string)[];
  /** Effects that take their simple form in this tier: their callbacks receive `simple` as true. */
  readonly simplify?: readonly (Effect | string)[];
  readonly budget?: Budget;
  /** Draws this tier in place of the material's engine, as to do without shadows. */
  readonly engine?: Engine;
}

export interface VariantOptions {
  readonly budget?: Budget;
  /** Each tier is a variant, and callbacks receive its name as `tier`. Default: one tier, named `default`. */
  readonly tiers?: { readonly [name: string]: Tier };
  /** The sets of the engine's static options to build each tier for, such as `[[], ['skinning']]`. */
  readonly options?: readonly (readonly string[])[];
}

/** A material that is only exported needs no engine. */
export type Engines = ReadonlyMap<Variant, Engine | undefined>;

/** Each variant, with its engine. `fallback` is the material's or its base's. */
export function listVariants(definition: VariantOptions, effects: readonly Effect[], fallback: unknown): Engines {
  const { tiers = { [DEFAULT_TIER]: {} }, options: optionSets = [[]] } = definition;
  const count = Object.keys(tiers).length * optionSets.length;
  if (!(count >= 1 && count <= MAX_VARIANTS)) {
    fail('bad-option', `\`tiers\` and \`options\` give ${count} variants.`, `Ask for 1 to ${MAX_VARIANTS}.`);
  }
  const materialBudget = checkBudget(definition.budget);
  const variants = Object.entries(tiers).flatMap(([tier, settings]) => {
    checkFileName('a tier', tier);
    checkKeys(`Tier \`${tier}\``, settings, ['without', 'simplify', 'budget', 'engine']);
    const named = settings.engine ?? fallback;
    const engine = named === undefined ? undefined : checkEngine(named);
    const dropped = namesIn('without', settings, effects);
    const kept = effects.filter(({ name }) => !dropped.includes(name)).map(({ summary }) => summary);
    const simplified = namesIn('simplify', settings, effects);
    const budget = { ...materialBudget, ...checkBudget(settings.budget) };
    return optionSets.map((set) => {
      const options =
        engine === undefined && Array.isArray(set) && set.length === 0 ? [] : sortOptions(set, checkEngine(engine));
      return [
        { name: [tier, ...options].join('-'), tier, options, effects: kept, simplified, budget },
        engine,
      ] as const;
    });
  });
  checkDistinct(
    'variant',
    variants.map(([variant]) => variant),
  );
  return new Map(variants);
}

function checkEngine(engine: unknown): Engine {
  if (engine instanceof Engine) return engine;
  return fail(
    'bad-option',
    `\`engine\` cannot be ${describe(engine)}.`,
    'Give the material one such as `defaultEngine()`.',
  );
}

export function checkBudget(budget: Budget = {}): Budget {
  checkKeys('`budget`', budget, BUDGET_KEYS);
  const given = BUDGET_KEYS.filter((key) => budget[key] !== undefined);
  return Object.fromEntries(given.map((key) => [key, checkInteger(`\`${key}\``, budget[key]!, 0, 2 ** 31)]));
}

function namesIn(key: 'without' | 'simplify', tier: Tier, effects: readonly Effect[]): string[] {
  const names = effects.map((effect) => effect.name);
  return checkList(`\`${key}\``, tier[key] ?? []).map((entry) =>
    checkChoice(`An effect in \`${key}\``, entry instanceof Effect ? entry.name : entry, names),
  );
}

/** In the engine's order, so that a set has one name however it is written. */
function sortOptions(set: readonly string[], { owner, definition }: Engine): string[] {
  const known = definition.options ?? [];
  if (!Array.isArray(set) || set.some((option) => !known.includes(option))) {
    fail(
      'bad-option',
      `Engine \`${owner.name}\` has no set of options ${JSON.stringify(set)}.`,
      `Give a list of lists, made from: ${known.join(', ') || 'nothing'}.`,
    );
  }
  return known.filter((option) => set.includes(option));
}
