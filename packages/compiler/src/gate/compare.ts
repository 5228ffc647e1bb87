/** How a report differs from an earlier one, and which of the differences are regressions. */

import type { Diagnostic } from '@mordant/ir';
import type { MaskChannel } from '@mordant/runtime';
import type { Allowance, Tolerance } from '../config.js';
import { spellChannel } from '../mask-lock.js';
import { toBound, type Bound, type Change, type Report } from '../report.js';

/** As much of a report as is compared. What is optional here is left out of the comparison where either lacks it. */
export interface Baseline {
  readonly shaders: readonly {
    readonly name: string;
    readonly masks?: readonly MaskChannel[] | undefined;
    readonly variants: readonly BaselineVariant[];
  }[];
}

export interface BaselineVariant {
  readonly name: string;
  readonly materialTextures: number;
  readonly samples: { readonly min: number; readonly max: Bound };
  readonly mostSamples?: { readonly max: Bound } | undefined;
  readonly proofs: readonly { readonly effect: string; readonly holds: boolean }[];
  readonly uniformBytes?: number | undefined;
  readonly platforms?:
    | readonly { readonly target: string; readonly limits: Readonly<Record<string, { readonly used: number }>> }[]
    | undefined;
  readonly passes?:
    readonly { readonly name: string; readonly stages: Readonly<Record<string, BaselineStage>> }[] | undefined;
  readonly bandwidth?:
    { readonly bytes: number; readonly display: { readonly width: number; readonly height: number } } | undefined;
}

export interface BaselineStage {
  readonly samples: { readonly max: Bound };
  readonly oneTurnSamples?: number | undefined;
  readonly estimates: {
    readonly arithmetic: { readonly longest: { readonly total: Bound } };
    readonly registers: number;
  };
}

const SLOTS = ['textures', 'samplers', 'buffers', 'varyings', 'attributes', 'colorTargets'];

/** By subject. */
type Figures = Map<string, { readonly kind: keyof Tolerance; readonly value: Bound }>;

const byName = <T extends { readonly name: string }>(items: readonly T[] = []): Map<string, T> =>
  new Map(items.map((item) => [item.name, item]));

/** Each name that either has, with what each has under it. */
const paired = <T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): [string, T | undefined, T | undefined][] =>
  [...new Set([...after.keys(), ...before.keys()])].map((name) => [name, before.get(name), after.get(name)]);

const screenOf = ({ bandwidth }: BaselineVariant): string | undefined =>
  bandwidth && `${bandwidth.display.width}x${bandwidth.display.height}`;

/** Of the stage that takes most, in any pass. */
function mostSamplesOf({ samples, mostSamples = samples, passes = [] }: BaselineVariant): number {
  const ofStages = passes.flatMap(({ stages }) => Object.values(stages).map((stage) => stage.samples));
  return Math.max(...[mostSamples, ...ofStages].map(({ max }) => max ?? Infinity));
}

function figuresOf(variant: BaselineVariant, other: BaselineVariant): Figures {
  const figures: Figures = new Map();
  const add = (subject: string, kind: keyof Tolerance, value: Bound): void =>
    void figures.set(subject, { kind, value });
  add('material textures', 'slots', variant.materialTextures);
  add('fewest samples', 'samples', variant.samples.min);
  add('samples', 'samples', variant.samples.max);
  const hasCostlierStage = [variant, other].some((one) => mostSamplesOf(one) > (one.samples.max ?? Infinity));
  // Where both reports have their costs, each stage is compared below.
  if (hasCostlierStage && !(variant.passes && other.passes))
    add('samples in the costliest stage', 'samples', toBound(mostSamplesOf(variant)));
  if (variant.uniformBytes !== undefined && other.uniformBytes !== undefined)
    add('uniform bytes', 'uniformBytes', variant.uniformBytes);
  if (variant.bandwidth && screenOf(variant) === screenOf(other))
    add('megabytes a frame', 'bandwidth', variant.bandwidth.bytes / 1e6);
  for (const { target, limits } of variant.platforms ?? []) {
    if (!other.platforms?.some((platform) => platform.target === target)) continue;
    for (const name of SLOTS) add(`${name} on ${target}`, 'slots', limits[name]?.used ?? 0);
  }
  for (const { name, stages } of (other.passes && variant.passes) ?? []) {
    const otherStages = other.passes?.find((pass) => pass.name === name)?.stages;
    for (const [stage, { samples, oneTurnSamples, estimates }] of Object.entries(stages)) {
      if (oneTurnSamples !== undefined && otherStages?.[stage]?.oneTurnSamples !== undefined)
        add(`samples of one turn in ${name} ${stage}`, 'samples', oneTurnSamples);
      if (name !== 'main' || stage !== 'fragment') add(`samples in ${name} ${stage}`, 'samples', samples.max);
      add(`arithmetic in ${name} ${stage}`, 'arithmetic', estimates.arithmetic.longest.total);
      add(`registers in ${name} ${stage}`, 'registers', estimates.registers);
    }
  }
  return figures;
}

function exceeds(before: Bound, after: Bound, allowance: Allowance | undefined): boolean {
  if (allowance === undefined || before === null) return false;
  const room = typeof allowance === 'number' ? allowance : (before * Number.parseFloat(allowance)) / 100;
  return (after ?? Infinity) > before + room;
}

type Difference = Omit<Change, 'shader' | 'variant'>;

const presence = (subject: string, before: unknown): Difference => ({
  subject,
  before: before ? 'present' : 'absent',
  after: before ? 'absent' : 'present',
  regression: false,
});

function compareVariants(before: BaselineVariant, after: BaselineVariant, tolerance: Tolerance): Difference[] {
  // A pass that is new, or gone, counts as one that cost nothing.
  const figures = paired(figuresOf(before, after), figuresOf(after, before)).map(([subject, old, current]) => {
    const [from, to] = [old ? old.value : 0, current ? current.value : 0];
    return { subject, before: from, after: to, regression: exceeds(from, to, tolerance[(old ?? current)!.kind]) };
  });
  const proofsOf = ({ proofs }: BaselineVariant) =>
    new Map(proofs.map(({ effect, holds }) => [effect, holds ? 'holds' : 'fails']));
  const proofs = paired(proofsOf(before), proofsOf(after)).map(([effect, from = 'absent', to = 'absent']) => ({
    subject: `proof of ${effect}`,
    before: from,
    after: to,
    regression: to === 'fails',
  }));
  return [...figures, ...proofs];
}

type BaselineShader = Baseline['shaders'][number];

function compareShaders(before: BaselineShader, after: BaselineShader, tolerance: Tolerance): Omit<Change, 'shader'>[] {
  const masks = paired(byName(before.masks ?? after.masks), byName(after.masks)).map(([name, old, current]) => ({
    subject: `mask ${name}`,
    before: old ? spellChannel(old) : 'absent',
    after: current ? spellChannel(current) : 'absent',
    regression: old !== undefined && current !== undefined,
  }));
  const [from, to] = [before.variants.length, after.variants.length];
  const variants = paired(byName(before.variants), byName(after.variants)).flatMap(([variant, old, current]) =>
    (old && current ? compareVariants(old, current, tolerance) : [presence('the variant', old)]).map((difference) => ({
      variant,
      ...difference,
    })),
  );
  return [
    { subject: 'variants', before: from, after: to, regression: exceeds(from, to, tolerance.variants) },
    ...masks,
    ...variants,
  ];
}

/** The report with its `changes`, and a fault for each variant that has regressed. A new shader or variant is no regression. */
export function compareWithBaseline(report: Report, baseline: Baseline, tolerance: Tolerance = {}): Report {
  const allowed = {
    ...tolerance,
    samples: tolerance.samples ?? 0,
    slots: tolerance.slots ?? 0,
    bandwidth: tolerance.bandwidth ?? 0,
  };
  const changes = paired(byName(baseline.shaders), byName<BaselineShader>(report.shaders))
    .flatMap(([shader, before, after]) =>
      (before && after ? compareShaders(before, after, allowed) : [presence('the shader', before)]).map(
        (change): Change => ({ shader, ...change }),
      ),
    )
    .filter(({ before, after }) => before !== after);
  const diagnostics = [
    ...report.diagnostics,
    ...checkOverlap(report, baseline),
    ...checkScreen(report, baseline),
    ...describeRegressions(changes),
  ];
  return { ...report, ok: diagnostics.length === 0, diagnostics, changes };
}

/** The baseline of another project, or one from before the tiers were renamed, would let every regression through. */
function checkOverlap(report: Report, baseline: Baseline): Diagnostic[] {
  const namesIn = ({ shaders }: Baseline): string[] =>
    shaders.flatMap(({ name, variants }) => variants.map((variant) => `${name}.${variant.name}`));
  const known = new Set(namesIn(baseline));
  if (!report.ok || namesIn(report).some((name) => known.has(name))) return [];
  return [
    {
      code: 'unrelated-baseline',
      message: 'The baseline has none of these variants, so nothing was compared.',
      fix: 'Name the baseline of these shaders, or save this report as the new one.',
    },
  ];
}

/** Sizes are rounded, so bytes for one screen do not give those for another. All the chains of a report share one. */
function checkScreen(report: Report, baseline: Baseline): Diagnostic[] {
  const [before, after] = [baseline, report].map(({ shaders }: Baseline) =>
    shaders.flatMap(({ variants }) => variants.map(screenOf)).find((screen) => screen !== undefined),
  );
  if (before === undefined || after === undefined || before === after) return [];
  return [
    {
      code: 'unrelated-baseline',
      message: `The baseline's bandwidth is for ${before} and this report's for ${after}, so they were not compared.`,
      fix: `Add \`--screen ${before}\`, or save this report as the new baseline.`,
    },
  ];
}

function describeRegressions(changes: readonly Change[]): Diagnostic[] {
  const lists = new Map<string, string[]>();
  for (const { shader, variant, subject, before, after } of changes.filter(({ regression }) => regression)) {
    const title = variant === undefined ? `\`${shader}\`` : `Variant \`${variant}\` of \`${shader}\``;
    lists.set(title, [...(lists.get(title) ?? []), `${subject} from ${before} to ${after ?? 'no bound'}`]);
  }
  return [...lists].map(([title, list]) => ({
    code: 'regression',
    message: `${title} is worse than in the baseline: ${list.join('; ')}.`,
    fix: 'Undo the change, or accept it by saving this report as the new baseline.',
  }));
}
