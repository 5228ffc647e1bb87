/** The three rules of a parasitic claim, between a baseline and the baseline plus some parasitic effects. */

import type { Stage } from '@mordant/format';
import {
  append,
  contains,
  isQuery,
  stagesOf,
  walk,
  type BuiltPass,
  type BuiltVariant,
  type ByStage,
  type Origin,
} from '@mordant/ir';
import { findCounterexample, type Setting } from './logic.js';
import { resourceOf, scheduleSamples, type Fetch, type ScheduledSample } from './schedule.js';
import { sameTerm } from './terms.js';

interface Where {
  readonly pass: string;
  readonly stage: Stage;
}

/** Why a sample counts as added. */
export type Reason =
  'new-texture' | 'other-coordinates' | 'not-on-every-path' | 'was-dead' | 'runs-more-often' | 'split';

export interface AddedSample extends Where {
  readonly reason: Reason;
  readonly added: ScheduledSample;
  /** The baseline's sample that comes nearest to covering it. */
  readonly nearest: ScheduledSample | undefined;
  /** The parameter values for which the sample runs and the baseline's does not. */
  readonly setting: Setting;
}

export interface AddedBinding extends Where {
  readonly reason: 'new-binding';
  readonly name: string;
  readonly origin: Origin | undefined;
}

export type Violation = AddedSample | AddedBinding;

export type Schedules = readonly ByStage<readonly ScheduledSample[]>[];

export const schedulesOf = ({ passes, materialBlock }: BuiltVariant): Schedules =>
  passes.map((pass) => scheduleSamples(pass, materialBlock));

export const isWrittenBy = ({ effect }: Origin, effects: readonly string[]): boolean =>
  effect !== undefined && effects.includes(effect);

export class ProofBaseline {
  private readonly schedules: Schedules;

  constructor(private readonly built: BuiltVariant) {
    this.schedules = schedulesOf(built);
  }

  /** Everything by which `candidate`, which also has `effects`, may sample or bind more than the baseline. */
  violationsIn(candidate: BuiltVariant, effects: readonly string[]): Violation[] {
    return schedulesOf(candidate).flatMap((schedule, index) =>
      stagesOf(schedule).flatMap((stage) => {
        const where = { pass: candidate.passes[index]!.pass.name, stage };
        const samples = addedSamples(schedule[stage]!, this.schedules[index]![stage]!, effects).map((violation) => ({
          ...where,
          ...violation,
        }));
        return [...samples, ...this.addedBindings(candidate.passes[index]!, this.built.passes[index]!, where)];
      }),
    );
  }

  /**
   * Bindings that no sample accounts for: a block, or a texture or buffer that is only measured. The material's own block always
   * has its place, and so do the blocks that the engine's code reads.
   */
  private addedBindings(candidate: BuiltPass, { resources, stages }: BuiltPass, where: Where): AddedBinding[] {
    const { materialBlock, engineBlocks } = this.built;
    const blocks = [materialBlock.variable.type.name, ...engineBlocks, ...resources.blocks.map(({ name }) => name)];
    // On Metal, the first buffer that a stage measures brings a table of sizes.
    const measures = contains(stages[where.stage]!.module.body, ({ op }) => op === 'extent');
    const measured = new Set(measures ? resources.storageBuffers.map(({ name }) => name) : []);
    const added = new Map<string, AddedBinding>();
    walk(candidate.stages[where.stage]!.module.body, (instruction) => {
      const add = (name: string): unknown =>
        added.set(name, { ...where, reason: 'new-binding', name, origin: instruction.origins[0] });
      if (instruction.op === 'texture' && isQuery(instruction.mode)) {
        if (!resources.textures.some(({ name }) => name === instruction.texture.name)) add(instruction.texture.name);
      } else if (instruction.op === 'extent') {
        if (!measured.has(instruction.memory.name)) add(`${instruction.memory.name}.count()`);
      } else if (instruction.op === 'load' && instruction.variable.space === 'uniform') {
        if (!blocks.includes(instruction.variable.type.name)) add(instruction.variable.type.name);
      }
    });
    return [...added.values()];
  }
}

type Finding = Omit<AddedSample, keyof Where>;

function addedSamples(
  candidates: readonly ScheduledSample[],
  baseline: readonly ScheduledSample[],
  effects: readonly string[],
): Finding[] {
  // The words of one element of a buffer share an id.
  const byId = new Map<string | undefined, ScheduledSample[]>();
  for (const scheduled of baseline) for (const { id } of scheduled.sample.origins) append(byId, id, scheduled);
  const pairing = new Pairing();
  return candidates.flatMap((added): Finding[] => {
    const sites = added.sample.origins.filter((origin) => !isWrittenBy(origin, effects));
    if (sites.length === 0) return [explainUnmerged(added, baseline)];
    // An effect can make another part record other code, through JavaScript state that they share within one recording.
    const atSameSite = [...new Set(sites.flatMap(({ id }) => byId.get(id) ?? []))];
    const namesakes = atSameSite.filter((old) => bindsAlike(old, added));
    if (namesakes.length === 0 && atSameSite.length > 0) return [explainUnmerged(added, baseline)];
    if (
      pairing.add(
        added,
        namesakes.filter((old) => runsAtLeastAsOften(old, added)),
      )
    )
      return [];
    const [nearest] = namesakes;
    const reason = !nearest ? 'was-dead' : runsAtLeastAsOften(nearest, added) ? 'split' : 'runs-more-often';
    return [{ reason, added, nearest, setting: settingThatShows(added, reason === 'split' ? [] : namesakes) }];
  });
}

const readsAlike = (a: Fetch, b: Fetch): boolean => a.op === b.op && resourceOf(a) === resourceOf(b);

const samplerOf = (fetch: Fetch): string | undefined => (fetch.op === 'texture' ? fetch.sampler?.name : undefined);

const bindsAlike = ({ sample: a }: ScheduledSample, { sample: b }: ScheduledSample): boolean =>
  readsAlike(a, b) && samplerOf(a) === samplerOf(b);

function runsAtLeastAsOften(old: ScheduledSample, added: ScheduledSample): boolean {
  if (added.isPerLight && !old.isPerLight) return false;
  return sameTerm(old.loop, added.loop) && !findCounterexample(added.condition, [old.condition]);
}

function settingThatShows(added: ScheduledSample, rivals: readonly ScheduledSample[]): Setting {
  return (
    findCounterexample(
      added.condition,
      rivals.map(({ condition }) => condition),
    ) ??
    findCounterexample(added.condition, []) ??
    []
  );
}

function explainUnmerged(added: ScheduledSample, baseline: readonly ScheduledSample[]): Finding {
  const sameTexture = baseline.filter(({ sample }) => readsAlike(sample, added.sample));
  const equal = sameTexture.filter(({ value }) => sameTerm(value, added.value));
  const reason = equal.length > 0 ? 'not-on-every-path' : sameTexture.length > 0 ? 'other-coordinates' : 'new-texture';
  return { reason, added, nearest: equal[0] ?? sameTexture[0], setting: settingThatShows(added, equal) };
}

/** Bipartite matching by augmenting paths: each sample needs its own baseline sample, which no other may claim. */
class Pairing {
  private readonly choices = new Map<ScheduledSample, readonly ScheduledSample[]>();
  private readonly claimants = new Map<ScheduledSample, ScheduledSample>();

  add(sample: ScheduledSample, choices: readonly ScheduledSample[]): boolean {
    this.choices.set(sample, choices);
    return this.claim(sample, new Set());
  }

  private claim(sample: ScheduledSample, tried: Set<ScheduledSample>): boolean {
    for (const choice of this.choices.get(sample)!) {
      if (tried.has(choice)) continue;
      tried.add(choice);
      const claimant = this.claimants.get(choice);
      if (claimant && !this.claim(claimant, tried)) continue;
      this.claimants.set(choice, sample);
      return true;
    }
    return false;
  }
}
