/** The limits that a team sets itself, on the material, on its tier and in the config. */

import {
  BUDGET_KEYS,
  MAIN_PASS,
  type AssetBudget,
  type Budget,
  type BuiltVariant,
  type Diagnostic,
  type Note,
  type PostSteps,
  type Shader,
  type Variant,
  type DiagnosticCode,
} from '@mordant/ir';
import { MEASURES, STAGE_MEASURES, stageCostsOf } from '../costs/variant-costs.js';
import type { TextureReport } from '../report.js';
import type { Rules } from '../rules.js';
import { adviseOnPacking } from './advice.js';
import type { Excess } from './excess.js';
import { costliest, isMain, type PassStage } from './stages.js';
import { listTextures, titleOf } from './textures.js';

/** Texture-8: it leaves the engine eight on the smallest platform. */
const DEFAULT_TEXTURE_BUDGET = 8;

export const ALL_TIERS = '*';

/** What the config sets for a tier and for all tiers. Where both limit one thing, the stricter holds. */
export function limitsFor<Key extends keyof (Budget & AssetBudget)>(
  keys: readonly Key[],
  budgets: Rules['budgets'] = {},
  tier = ALL_TIERS,
): Partial<Record<Key, number>> {
  const configured = [ALL_TIERS, tier].flatMap((name) => (Object.hasOwn(budgets, name) ? [budgets[name]!] : []));
  const limits = keys.map((key) => [key, Math.min(...configured.map((budget) => budget[key] ?? Infinity))] as const);
  return Object.fromEntries(limits.filter(([, limit]) => limit < Infinity)) as Partial<Record<Key, number>>;
}

/** The strictest of each limit, so that a material cannot lift the config's. */
export function budgetOf(
  { kind }: Shader | PostSteps,
  { tier, budget }: Variant,
  budgets: Rules['budgets'] = {},
): Budget {
  // A tier's limits are for work that runs in every frame, so they do not apply to a bake.
  const configured = kind === 'bake' ? {} : limitsFor(BUDGET_KEYS, budgets, tier);
  const limits = new Map<string, number>();
  for (const [name, limit] of [budget, configured].flatMap((one) => Object.entries<number | undefined>({ ...one })))
    if (limit !== undefined) limits.set(name, Math.min(limit, limits.get(name) ?? Infinity));
  return { ...(kind === 'material' && { textures: DEFAULT_TEXTURE_BUDGET }), ...Object.fromEntries(limits) };
}

interface Budgeted {
  readonly code: DiagnosticCode;
  /** The words for a variant's cost, given the amount and its unit, such as `a pixel`. */
  does(amount: string, each: string): string;
  readonly fix: string;
}

const BUDGETED = {
  textures: {
    code: 'texture-budget',
    does: (amount) => `binds ${amount} textures`,
    fix: 'Move one-channel textures into the mask atlas with `masks`, leave an effect out, or raise `budget: { textures }`.',
  },
  samples: {
    code: 'sample-budget',
    does: (amount, each) => `takes ${amount} samples ${each}`,
    fix: 'Pack textures that are read together, or leave an effect out.',
  },
  arithmetic: {
    code: 'arithmetic-budget',
    does: (amount, each) => `takes an estimated ${amount} operations ${each} on its longest path`,
    fix: 'Shorten its loops, bake what does not change, or leave an effect out.',
  },
  registers: {
    code: 'register-budget',
    does: (amount, each) => `needs an estimated ${amount} registers ${each}`,
    fix: 'Keep fewer values live across loops and samples, or leave an effect out.',
  },
  uniformBytes: {
    code: 'uniform-budget',
    does: (amount) => `has ${amount} bytes of parameters`,
    fix: 'Shorten its lists, or leave an effect out.',
  },
} satisfies Record<Exclude<keyof Budget, 'variants'>, Budgeted>;

const UNBOUNDED_FIX = 'Bound the count of each `loop`, with the range of a parameter or with `min`.';

const CHAIN_FIX = "Do less in a pass, drop one from this tier, or lower the chain's `fusion`.";

export function checkBudget(built: BuiltVariant, budget: Budget, materialTextures: readonly TextureReport[]): Excess[] {
  return (Object.keys(BUDGETED) as BudgetName[]).flatMap((name) => {
    const limit = budget[name];
    if (limit === undefined) return [];
    const notes = name === 'textures' ? listTextures(materialTextures) : [];
    return subjectsOf(built, name).flatMap((subject) => checkLimit(subject, name, limit, notes));
  });
}

type BudgetName = keyof typeof BUDGETED;

interface Subject {
  readonly title: string;
  readonly built: BuiltVariant;
}

/** Each step of a post chain that is over a budget gets its own error. */
function subjectsOf(built: BuiltVariant, name: BudgetName): Subject[] {
  const { shader, variant, passes } = built;
  if (shader.kind !== 'post-steps' || name === 'textures' || name === 'uniformBytes')
    return [{ title: titleOf(built), built }];
  return passes.map((step) => ({
    title: `Step \`${step.pass.name}\` of \`${shader.name}\` (${variant.name})`,
    built: { ...built, passes: [step] },
  }));
}

/** The figure that a budget limits, and the stage that has it if it is one stage's. */
function measure(built: BuiltVariant, name: BudgetName): { readonly amount: number; readonly at?: PassStage } {
  if (name === 'textures' || name === 'uniformBytes') return { amount: MEASURES[name](built) };
  const at = costliest(built, ({ pass, stage }) => STAGE_MEASURES[name](stageCostsOf(pass, built)[stage]!));
  return { amount: at.amount, at };
}

const INVOCATIONS = { vertex: 'a vertex', fragment: 'a pixel', compute: 'an invocation' };

function checkLimit({ title, built }: Subject, name: BudgetName, limit: number, notes: readonly Note[]): Excess[] {
  const { amount, at } = measure(built, name);
  if (amount <= limit) return [];
  const { code, does, fix } = BUDGETED[name];
  const isBounded = Number.isFinite(amount);
  const isChain = built.shader.kind === 'post-steps';
  const canPack = !isChain && (!at || isMain(at));
  const packing = canPack && (name === 'textures' || name === 'samples') ? adviseOnPacking(built, name) : [];
  const pass = at && !isChain && at.pass.pass.name !== MAIN_PASS ? ` in pass \`${at.pass.pass.name}\`` : '';
  const excess = isBounded
    ? does(String(amount), INVOCATIONS[at?.stage ?? 'fragment'])
    : `has a loop with no bound on its ${name}`;
  const diagnostic = {
    code,
    message: `${title} ${excess}${pass}, but its budget is ${limit}.`,
    position: built.shader.site.position(),
    notes,
    advice: packing,
    fix: isBounded ? (isChain ? CHAIN_FIX : fix) : UNBOUNDED_FIX,
  };
  return [{ diagnostic, limit, measure: (other) => measure(other, name).amount }];
}

export function checkVariantCounts(shader: Shader, budgets: Rules['budgets']): Diagnostic[] {
  const firstOfTier = new Map(shader.variants.toReversed().map((variant) => [variant.tier, variant]));
  return [...firstOfTier].toReversed().flatMap(([tier, variant]) => {
    const count = shader.variants.filter((other) => other.tier === tier).length;
    const { variants: limit = Infinity } = budgetOf(shader, variant, budgets);
    if (count <= limit) return [];
    return {
      code: 'variant-budget',
      message: `\`${shader.name}\` has ${count} variants in tier \`${tier}\`, but its budget is ${limit}.`,
      position: shader.site.position(),
      fix: 'List fewer sets in `options`.',
    };
  });
}
