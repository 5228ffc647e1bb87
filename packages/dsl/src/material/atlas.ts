/** The mask atlas: one-channel masks, asked for by name and packed four to a texture. */

import type { Owner, Site } from '@mordant/ir';
import type { MaskChannel } from '@mordant/runtime';
import { checkChoice, checkInteger, checkKeys } from '../declarations.js';
import { fail } from '../errors.js';
import type { Recorder } from '../recording/recorder.js';
import { texture2d, type Texture2d } from '../texture.js';
import type { F32, Vec2 } from '../values/aliases.js';
import type { Effect } from './effect.js';

/** Keeps a mask in the channel where it is already painted. Texture `n` is named `masksN`. */
export interface MaskPin {
  readonly texture: number;
  readonly channel: MaskChannel['channel'];
}

export type MaskPins = { readonly [mask: string]: MaskPin };

const CHANNELS = ['r', 'g', 'b', 'a'] as const;

export class MaskAtlas {
  readonly channels: readonly MaskChannel[];
  private readonly textures = new Map<string, Texture2d>();
  private readonly owner: Owner;

  /** The map is made from every tier's effects, so that one set of painted textures serves them all. */
  constructor(effects: readonly Effect[], pins: MaskPins, site: Site) {
    this.owner = { kind: 'atlas', name: 'mask atlas', site };
    this.channels = assignChannels(effects, pins);
    for (const { texture } of this.channels)
      if (!this.textures.has(texture)) this.textures.set(texture, texture2d(texture, { neutral: [0, 0, 0, 0] }));
  }

  /** Samples each texture once, here, outside every switch. The result gives each effect the masks that it asked for. */
  sample(recorder: Recorder, uv: Vec2): (effect: Effect) => Record<string, F32> {
    const masks = recorder.runAs(this.owner, () => {
      const read = (texture: Texture2d) =>
        recorder.stage === 'vertex' ? texture.sampleLevel(uv, 0) : texture.sample(uv);
      const texels = new Map([...this.textures].map(([name, texture]) => [name, read(texture)]));
      return new Map(this.channels.map(({ name, texture, channel }) => [name, texels.get(texture)![channel]]));
    });
    return (effect) => Object.freeze(Object.fromEntries(effect.summary.masks.map((name) => [name, masks.get(name)!])));
  }
}

function assignChannels(effects: readonly Effect[], pins: MaskPins): MaskChannel[] {
  // Ordinary effects choose first, so that adding a parasitic one never moves a mask.
  const ordered = effects.toSorted((a, b) => Number(a.summary.parasitic) - Number(b.summary.parasitic));
  const names = [...new Set(ordered.flatMap((effect) => effect.summary.masks))];
  checkKeys('`masks`', pins, names);
  const byPosition = new Map<number, string>();
  for (const [name, pin] of Object.entries(pins)) {
    checkKeys(`The pin of \`${name}\``, pin, ['texture', 'channel']);
    const position =
      4 * checkInteger('`texture`', pin.texture, 0, 30) +
      CHANNELS.indexOf(checkChoice('`channel`', pin.channel, CHANNELS));
    const rival = byPosition.get(position);
    if (rival !== undefined)
      fail(
        'mask-conflict',
        `Masks \`${rival}\` and \`${name}\` are pinned to the same channel.`,
        'Pin one of them elsewhere.',
      );
    byPosition.set(position, name);
  }
  let free = 0;
  for (const name of names.filter((mask) => !Object.hasOwn(pins, mask))) {
    while (byPosition.has(free)) free++;
    byPosition.set(free, name);
  }
  return [...byPosition]
    .toSorted(([a], [b]) => a - b)
    .map(([position, name]) => ({ name, texture: `masks${position >> 2}`, channel: CHANNELS[position % 4]! }));
}
