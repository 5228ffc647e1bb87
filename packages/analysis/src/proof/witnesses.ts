/** The samples that a parasitic effect reuses, and the part of the material that pays for each. */

import type { Stage } from '@mordant/format';
import { eachStage, isSample, masksOf, walk, type BuiltVariant, type EffectSummary, type Sample } from '@mordant/ir';
import { located } from '../located.js';
import type { Witness } from '../report.js';
import { isWrittenBy } from './compare.js';
import { ownerName } from './explain.js';

export function ownersOfMask({ variant }: BuiltVariant, mask: string): string[] {
  return variant.effects.filter((effect) => !effect.parasitic && effect.masks.includes(mask)).map(({ name }) => name);
}

export function witnessesOf(effect: EffectSummary, built: BuiltVariant): Witness[] {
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
  const masks = masksOf(built.shader).filter(
    (mask) => inAtlas && mask.texture === texture.name && effect.masks.includes(mask.name),
  );
  return [
    ...(origins.some((origin) => isWrittenBy(origin, [effect.name])) ? [witness(ownerName(owners))] : []),
    ...masks.map(({ name, channel }) => witness(ownersOfMask(built, name).join(', '), { mask: name, channel })),
  ];
}
