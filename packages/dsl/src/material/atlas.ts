/** The mask atlas: one-channel masks, asked for by name and packed four to a texture. */

import type { MaskChannel } from '@mordant/format';
import type { Owner, Site } from '@mordant/ir';
import type { Recorder } from '../recording/recorder.js';
import { texture2d, type Texture2d } from '../texture.js';
import type { F32, Vec2 } from '../values/types.js';
import { assignChannels, type MaskPins } from './channel-map.js';
import type { Effect } from './effect.js';

export class MaskAtlas {
  readonly channels: readonly MaskChannel[];
  private readonly textures = new Map<string, Texture2d>();
  private readonly owner: Owner;

  /** The map is made from every tier's effects, so that one set of painted textures serves them all. */
  constructor(effects: readonly Effect[], pins: MaskPins, painted: readonly MaskChannel[], site: Site) {
    this.owner = { kind: 'atlas', name: 'mask atlas', site };
    this.channels = assignChannels(effects, pins, painted, site);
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
