import type { MaskChannel, ShaderManifest } from '@mordant/format';
import type { Texels, TextureImage } from '@mordant/runtime';
import type { SceneData } from '../parts.js';

export interface Sourced {
  readonly image: TextureImage | undefined;
  readonly source: string;
}

const PATTERN_ROWS = 256;

/** Each mask is on in a band of its own, so that every effect shows before anything is painted. */
function testPattern(masks: readonly MaskChannel[], texture: string): Texels {
  const data = new Uint8Array(4 * PATTERN_ROWS);
  for (let row = 0; row < PATTERN_ROWS; row++) {
    const mask = masks[Math.floor((row / PATTERN_ROWS) * masks.length)]!;
    if (mask.texture === texture) data[4 * row + 'rgba'.indexOf(mask.channel)] = 255;
  }
  return { width: 1, height: PATTERN_ROWS, data };
}

/** Decides which image each texture shows: a dropped one, the preset's, the model's, the scene's, or a pattern for masks. */
export class Images {
  readonly dropped = new Map<string, Sourced>();
  /** By shader, and then by texture. */
  readonly ofPresets = new Map<string, ReadonlyMap<string, Sourced>>();
  private shader = '';
  private patterns = new Map<string, Texels>();
  private scene: SceneData['textures'] = {};

  follow({ name, masks }: ShaderManifest, scene: SceneData | undefined): void {
    this.shader = name;
    this.patterns = new Map(masks.map(({ texture }) => [texture, testPattern(masks, texture)]));
    this.scene = scene?.textures ?? {};
  }

  find(name: string, own: TextureImage | undefined): Sourced {
    const candidates = [
      this.dropped.get(name),
      this.ofPresets.get(this.shader)?.get(name),
      { image: own, source: 'model' },
      { image: Object.hasOwn(this.scene, name) ? this.scene[name] : undefined, source: 'scene' },
      { image: this.patterns.get(name), source: 'test pattern' },
    ];
    return candidates.find((candidate) => candidate?.image) ?? { image: undefined, source: 'neutral' };
  }
}
