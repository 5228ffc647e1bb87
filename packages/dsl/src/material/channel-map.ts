/** Decides which channel of which texture each mask is painted in. */

import type { MaskChannel } from '@mordant/format';
import type { Site } from '@mordant/ir';
import { checkChoice, checkInteger, checkKeys } from '../declarations.js';
import { fail } from '../errors.js';
import type { Effect } from './effect.js';

/** Puts a mask in a channel of the author's choice. Texture `n` is named `masksN`. */
export interface MaskPin {
  readonly texture: number;
  readonly channel: MaskChannel['channel'];
}

/** The masks whose channels the author chooses, by name. */
export type MaskPins = { readonly [mask: string]: MaskPin };

const CHANNELS = ['r', 'g', 'b', 'a'] as const;
const TEXTURE_PREFIX = 'masks';

// A position counts channels across the textures: 5 is `masks1.g`.
const positionOf = ({ texture, channel }: MaskChannel): number =>
  4 * Number(texture.slice(TEXTURE_PREFIX.length)) + CHANNELS.indexOf(channel);

const channelAt = (position: number, name: string): MaskChannel => ({
  name,
  texture: `${TEXTURE_PREFIX}${position >> 2}`,
  channel: CHANNELS[position % 4]!,
});

const spell = (position: number): string => `${TEXTURE_PREFIX}${position >> 2}.${CHANNELS[position % 4]}`;

/**
 * `painted` masks stay where they are. One that no effect reads any more still holds its channel, since a new mask
 * there would find the old one's paint on every costume.
 */
export function assignChannels(
  effects: readonly Effect[],
  pins: MaskPins,
  painted: readonly MaskChannel[],
  site: Site,
): MaskChannel[] {
  // Ordinary effects choose first, so that adding a parasitic one never moves a mask.
  const ordered = effects.toSorted((a, b) => Number(a.summary.parasitic) - Number(b.summary.parasitic));
  const names = [...new Set(ordered.flatMap((effect) => effect.summary.masks))];
  const pinned = positionsOfPins(pins, names);
  const locked = new Map(painted.map((mask) => [mask.name, positionOf(mask)]));
  for (const [name, position] of pinned) refuseMove(name, position, locked, site);

  const positions = new Map([...locked, ...pinned]);
  const taken = new Set(positions.values());
  let free = 0;
  for (const name of names.filter((mask) => !positions.has(mask))) {
    while (taken.has(free)) free++;
    positions.set(name, free++);
  }
  return names
    .toSorted((a, b) => positions.get(a)! - positions.get(b)!)
    .map((name) => channelAt(positions.get(name)!, name));
}

function positionsOfPins(pins: MaskPins, names: readonly string[]): Map<string, number> {
  checkKeys('`masks`', pins, names);
  const positions = new Map<string, number>();
  for (const [name, pin] of Object.entries(pins)) {
    checkKeys(`The pin of \`${name}\``, pin, ['texture', 'channel']);
    const texture = checkInteger('`texture`', pin.texture, 0, 30);
    const position = 4 * texture + CHANNELS.indexOf(checkChoice('`channel`', pin.channel, CHANNELS));
    const rival = holderOf(position, positions);
    if (rival !== undefined) {
      const message = `Masks \`${rival}\` and \`${name}\` are pinned to the same channel.`;
      fail('mask-conflict', message, 'Pin one of them elsewhere.');
    }
    positions.set(name, position);
  }
  return positions;
}

const holderOf = (position: number, positions: ReadonlyMap<string, number>): string | undefined =>
  [...positions].find(([, held]) => held === position)?.[0];

function refuseMove(name: string, position: number, locked: ReadonlyMap<string, number>, site: Site): void {
  const painted = locked.has(name) ? name : holderOf(position, locked);
  if (painted === undefined || locked.get(name) === position) return;
  fail(
    'mask-conflict',
    `Mask \`${name}\` is pinned to ${spell(position)}, but the lock file has \`${painted}\` in ${spell(locked.get(painted)!)}.`,
    `Change the pin. Or, if no costume needs it there any more, remove \`${painted}\` from the lock file.`,
    { site },
  );
}
