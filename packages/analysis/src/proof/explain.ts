/** The diagnostics for a parasitic claim that does not hold. */

import {
  MAIN_PASS,
  positionOf,
  type Diagnostic,
  type EffectSummary,
  type Note,
  type Origin,
  type Variant,
} from '@mordant/ir';
import type { AddedSample, Reason, Violation } from './compare.js';
import { describeSetting } from './logic.js';
import { resourceOf } from './schedule.js';

const CODE = 'not-parasitic';

const quoted = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(' and ');

export const ownerName = (origins: readonly Origin[]): string =>
  [...new Set(origins.map(({ owner }) => owner.name))].join(', ');

function claimOf(effects: readonly EffectSummary[]): string {
  const names = quoted(effects.map(({ name }) => name));
  return effects.length === 1 ? `${names} is declared parasitic, but` : `${names} are declared parasitic, but together`;
}

const DROP_CLAIM = 'or remove `parasitic: true`.';

const WORDING: Record<Reason, { fault(texture: string): string; nearest?(owner: string): string; fix: string }> = {
  'new-texture': {
    fault: (texture) => `no ordinary part of the material samples ${texture} here, or uses what it samples`,
    fix: 'Read a texture or mask that an ordinary effect uses in this tier and pass,',
  },
  'other-coordinates': {
    fault: (texture) => `this sample of ${texture} has different coordinates from every sample that the material takes`,
    nearest: (owner) => `\`${owner}\` samples it here.`,
    fix: 'Sample it at exactly the same coordinates and in the same way,',
  },
  'not-on-every-path': {
    fault: (texture) =>
      `this sample of ${texture} cannot merge with the equal one, which is taken inside a branch or loop`,
    nearest: (owner) => `\`${owner}\` takes it here.`,
    fix: 'Take the other sample outside its switch, or ask for a mask, which is always sampled,',
  },
  'was-dead': {
    fault: (texture) => `this sample of ${texture} is dead code without the effect, and live with it`,
    fix: 'Do not read what depends on it, at least in this pass,',
  },
  'runs-more-often': {
    fault: (texture) => `this sample of ${texture} may run more often than in the baseline`,
    fix: 'Do not change what decides whether it runs,',
  },
  split: {
    fault: (texture) => `this sample of ${texture} no longer merges with an equal one, as it does in the baseline`,
    fix: 'Do not change what its coordinates depend on,',
  },
};

export function explainViolation(
  violation: Violation,
  effects: readonly EffectSummary[],
  variant: Variant,
): Diagnostic {
  const place = [
    `variant \`${variant.name}\``,
    ...(violation.pass === MAIN_PASS ? [] : [`pass \`${violation.pass}\``]),
    `${violation.stage} stage`,
  ];
  const context: Note = { message: `In ${place.join(', ')}.` };
  if (violation.reason === 'new-binding') {
    const position = (violation.origin?.site ?? effects[0]!.site).position();
    const message = `${claimOf(effects)} \`${violation.name}\` needs a binding of its own.`;
    return { code: CODE, message, position, notes: [context], fix: `Use a parameter instead, ${DROP_CLAIM}` };
  }
  const { sample } = violation.added;
  const name = `\`${resourceOf(sample)}\``;
  if (sample.op === 'read') {
    const message = `${claimOf(effects)} the material would not otherwise make this read of the storage buffer ${name}.`;
    const fix = `Read only what an ordinary part reads, at the same index and on every path, ${DROP_CLAIM}`;
    return { code: CODE, message, position: positionOf(sample), notes: [context], fix };
  }
  const { fault, fix } = WORDING[violation.reason];
  return {
    code: CODE,
    message: `${claimOf(effects)} ${fault(name)}.`,
    position: positionOf(sample),
    notes: [context, ...notesOn(violation)],
    fix: `${fix} ${DROP_CLAIM}`,
  };
}

function notesOn({ reason, nearest, setting }: AddedSample): Note[] {
  const switches = describeSetting(setting);
  const pointer = nearest && WORDING[reason].nearest?.(ownerName(nearest.sample.origins));
  return [
    ...(switches.length > 0 ? [{ message: `It adds a sample when ${switches.join(' and ')}.` }] : []),
    ...(pointer ? [{ message: pointer, position: positionOf(nearest.sample) }] : []),
  ];
}

export function explainUnownedMask(effect: EffectSummary, mask: string, variant: Variant): Diagnostic {
  return {
    code: CODE,
    message: `${claimOf([effect])} no ordinary effect of tier \`${variant.tier}\` asks for its mask \`${mask}\`.`,
    position: effect.site.position(),
    fix: `Keep the mask's owner in this tier, leave \`${effect.name}\` out of it too, ${DROP_CLAIM}`,
  };
}
