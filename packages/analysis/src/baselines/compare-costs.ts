/** How costs and proofs have changed, and which changes are the author's regressions. */

import { toBound, type Bound, type Change } from '../report.js';
import type { Allowance, Tolerance } from '../rules.js';
import { inBoth, paired, type Baseline, type BaselineShader, type BaselineVariant } from './baseline.js';

const DEFAULT_TOLERANCE: Tolerance = { samples: 0, slots: 0, bandwidth: 0, arithmetic: '10%', registers: '10%' };

/**
 * The most that another version of Mordant may raise a figure for the same source: a factor, plus a constant. Old
 * figures cannot be measured again, so this is what tells our changes from the author's. A test checks each built-in
 * and the library against it, starting from the figures of 0.1.0.
 */
export const DRIFT = {
  arithmetic: { factor: 4, extra: 200 },
  registers: { factor: 2, extra: 16 },
  uniformBytes: { factor: 2, extra: 64 },
} as const;

const SLOTS = ['textures', 'samplers', 'buffers', 'varyings', 'attributes', 'colorTargets'];

interface Figure {
  readonly kind: keyof Tolerance;
  readonly value: Bound;
}

/** By subject. */
type Figures = Map<string, Figure>;

export const screenOf = ({ bandwidth }: BaselineVariant): string | undefined =>
  bandwidth && `${bandwidth.display.width}x${bandwidth.display.height}`;

/** The samples of the stage that takes most, in any pass. */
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
        add(`samples of one iteration in ${name} ${stage}`, 'samples', oneTurnSamples);
      if (name !== 'main' || stage !== 'fragment') add(`samples in ${name} ${stage}`, 'samples', samples.max);
      add(`arithmetic in ${name} ${stage}`, 'arithmetic', estimates.arithmetic.longest.total);
      // Arithmetic with no bound would hide any rise. The length of the code counts each loop once.
      const theirs = otherStages?.[stage]?.estimates;
      if ([estimates, theirs].every((one) => one?.arithmetic.longest.total === null && one.instructions !== undefined))
        add(`length of ${name} ${stage}`, 'arithmetic', estimates.instructions!);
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

export const isSameModel = (a: Baseline, b: Baseline): boolean =>
  a.mordantVersion === b.mordantVersion && a.costModel === b.costModel;

/** The slots that 0.1.0 left uncounted: WebGPU's two indices, and a foreign shader's pairs and unread varyings. */
function uncountedIn(subject: string, { foreign }: BaselineShader): number {
  if (subject === 'attributes on wgsl') return 2;
  return foreign && (subject === 'textures on wgsl' || subject.startsWith('varyings ')) ? Infinity : 0;
}

type Judge = (subject: string, kind: keyof Tolerance, before: Bound, after: Bound) => boolean;

function judgeOf(baseline: Baseline, report: Baseline, shader: BaselineShader, tolerance: Tolerance): Judge {
  const explained = (subject: string, kind: keyof Tolerance, before: number): number => {
    if (isSameModel(baseline, report)) return before;
    if (kind === 'slots' && baseline.costModel === undefined) return before + uncountedIn(subject, shader);
    const { factor = 1, extra = 0 } = kind in DRIFT ? DRIFT[kind as keyof typeof DRIFT] : {};
    return before * factor + extra;
  };
  return (subject, kind, before, after) =>
    exceeds(before, after, tolerance[kind] ?? DEFAULT_TOLERANCE[kind]) &&
    (after ?? Infinity) > explained(subject, kind, before!);
}

type Difference = Omit<Change, 'shader' | 'variant'>;

function compareVariants(before: BaselineVariant, after: BaselineVariant, isRegression: Judge): Difference[] {
  // A pass that is new, or gone, counts as one that cost nothing.
  const figures = paired(figuresOf(before, after), figuresOf(after, before)).map(([subject, old, current]) => {
    const [from, to] = [old ? old.value : 0, current ? current.value : 0];
    return { subject, before: from, after: to, regression: isRegression(subject, (old ?? current)!.kind, from, to) };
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

export function compareCosts(baseline: Baseline, report: Baseline, tolerance: Tolerance): Change[] {
  return inBoth(baseline.shaders, report.shaders)
    .flatMap(([before, after]): Change[] => {
      const isRegression = judgeOf(baseline, report, after, tolerance);
      const [shader, from, to] = [after.name, before.variants.length, after.variants.length];
      return [
        { shader, subject: 'variants', before: from, after: to, regression: exceeds(from, to, tolerance.variants) },
        ...inBoth(before.variants, after.variants).flatMap(([old, current]) =>
          compareVariants(old, current, isRegression).map((change) => ({ shader, variant: current.name, ...change })),
        ),
      ];
    })
    .filter(({ before, after }) => before !== after);
}
