/** Proves that each parasitic effect of a variant adds no sample. `docs/proof.md` states the rules. */

import { eachStage, isSample, walk, type Diagnostic, type EffectSummary, type Sample, type Stage } from '@mordant/ir';
import { buildVariant, type BuiltVariant } from '../build-variant.js';
import { located, type ProofReport, type Witness } from '../report.js';
import { Baseline, isWrittenBy } from './compare.js';
import { explainUnownedMask, explainViolation, ownerName } from './explain.js';

export interface Proofs {
  readonly proofs: ProofReport[];
  readonly diagnostics: Diagnostic[];
}

export function proveParasiticEffects(shipped: BuiltVariant): Proofs {
  const { shader, variant } = shipped;
  const claimants = variant.effects.filter((effect) => effect.parasitic);
  if (claimants.length === 0) return { proofs: [], diagnostics: [] };

  const buildWith = (effects: readonly EffectSummary[]): BuiltVariant => {
    const without = claimants.filter((effect) => !effects.includes(effect)).map(({ name }) => name);
    return without.length === 0
      ? shipped
      : buildVariant(shader, variant, { ...shipped.options, without, onRecorded: undefined });
  };
  const baseline = new Baseline(buildWith([]));
  const faultsOf = (effects: readonly EffectSummary[]): Diagnostic[] =>
    baseline
      .violationsIn(
        buildWith(effects),
        effects.map(({ name }) => name),
      )
      .map((violation) => explainViolation(violation, effects, variant));

  const alone = claimants.map((effect) => {
    const unowned = effect.masks.filter((mask) => ownersOfMask(shipped, mask).length === 0);
    return unowned.length > 0 ? unowned.map((mask) => explainUnownedMask(effect, mask, variant)) : faultsOf([effect]);
  });
  // An effect that fails alone would fail in company too, and take the blameless ones with it.
  const sound = claimants.filter((_, index) => alone[index]!.length === 0);
  const together = sound.length > 1 ? faultsOf(sound) : [];
  const proofs = claimants.map((effect) => {
    const holds = sound.includes(effect) && together.length === 0;
    return { effect: effect.name, holds, witnesses: holds ? witnessesOf(effect, shipped) : [] };
  });
  return { proofs, diagnostics: [...alone.flat(), ...together] };
}

function ownersOfMask({ variant }: BuiltVariant, mask: string): string[] {
  return variant.effects.filter((effect) => !effect.parasitic && effect.masks.includes(mask)).map(({ name }) => name);
}

function witnessesOf(effect: EffectSummary, built: BuiltVariant): Witness[] {
  const witnesses: Witness[] = [];
  for (const { pass, stages } of built.passes) {
    for (const { module } of eachStage(stages)) {
      walk(module.body, (instruction) => {
        if (isSample(instruction))
          witnesses.push(...reusesOf(instruction, effect, built, { pass: pass.name, stage: module.stage }));
      });
    }
  }
  return witnesses;
}

function reusesOf(
  { texture, origins }: Sample,
  effect: EffectSummary,
  built: BuiltVariant,
  where: { pass: string; stage: Stage },
): Witness[] {
  const parasites = built.variant.effects.filter(({ parasitic }) => parasitic).map(({ name }) => name);
  const owners = origins.filter((origin) => !isWrittenBy(origin, parasites));
  const witness = (owner: string, mask = {}): Witness =>
    located({ texture: texture.name, ...mask, owner, ...where }, owners);
  const inAtlas = owners.some(({ owner }) => owner.kind === 'atlas');
  const masks = built.shader.masks.filter(
    (mask) => inAtlas && mask.texture === texture.name && effect.masks.includes(mask.name),
  );
  return [
    ...(origins.some((origin) => isWrittenBy(origin, [effect.name])) ? [witness(ownerName(owners))] : []),
    ...masks.map(({ name, channel }) => witness(ownersOfMask(built, name).join(', '), { mask: name, channel })),
  ];
}
