/** Proves that each parasitic effect of a variant adds no sample. `docs/proof.md` states the rules. */

import {
  ProofBaseline,
  explainUnownedMask,
  explainViolation,
  ownersOfMask,
  witnessesOf,
  type ProofReport,
} from '@mordant/analysis';
import type { BuiltVariant, Diagnostic, EffectSummary } from '@mordant/ir';
import { VariantBuilds } from '../variant-builds.js';

export interface Proofs {
  readonly proofs: ProofReport[];
  readonly diagnostics: Diagnostic[];
}

export function proveParasiticEffects(builds: VariantBuilds): Proofs {
  const { shipped } = builds;
  const { variant } = shipped;
  const claimants = variant.effects.filter((effect) => effect.parasitic);
  if (claimants.length === 0) return { proofs: [], diagnostics: [] };

  const buildWith = (effects: readonly EffectSummary[]): BuiltVariant =>
    builds.without(claimants.filter((effect) => !effects.includes(effect)).map(({ name }) => name));
  const baseline = new ProofBaseline(buildWith([]));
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
  // An effect that fails alone would also fail together with others, and innocent effects would be blamed.
  const sound = claimants.filter((_, index) => alone[index]!.length === 0);
  const together = sound.length > 1 ? faultsOf(sound) : [];
  const proofs = claimants.map((effect) => {
    const holds = sound.includes(effect) && together.length === 0;
    return { effect: effect.name, holds, witnesses: holds ? witnessesOf(effect, shipped) : [] };
  });
  return { proofs, diagnostics: [...alone.flat(), ...together] };
}
