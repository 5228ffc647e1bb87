/** Makes a chain's output format and the host's target agree. */

import { POST_FORMATS, SCREEN_BLOCK, type PostFormat } from '@mordant/format';
import type { Material } from '../drawing/material.js';

/** What a target does with the values that a shader writes. */
export interface OutputTarget {
  readonly channels: number;
  /** `srgb` encodes them as it stores them. The others store them as they are. */
  readonly kind: 'unorm' | 'srgb' | 'float';
}

const targets = /* @__PURE__ */ new Map<string, OutputTarget>();

/** From WebGPU's name of a format. One format gives one object, so a frame can tell that nothing has changed. */
export function targetOfFormat(format: string): OutputTarget {
  if (!targets.has(format)) {
    const channels = /^[rgba\d]*/.exec(format)![0].replace(/\d/g, '').length;
    targets.set(format, {
      channels,
      kind: format.endsWith('-srgb') ? 'srgb' : format.endsWith('float') ? 'float' : 'unorm',
    });
  }
  return targets.get(format)!;
}

/** Why the target cannot hold the chain's picture, and the output format that would suit it. */
function mismatchOf(format: PostFormat, { channels, kind }: OutputTarget): [string, PostFormat] | undefined {
  // Alpha is 1 unless the chain says otherwise, so a target may lack it.
  if (channels < Math.min(POST_FORMATS[format].channels, 3))
    return ['lacks some of its channels', kind === 'float' ? 'r16float' : 'r8unorm'];
  if (kind === 'srgb' && format.endsWith('unorm')) return ['would encode it as sRGB once more', 'rgba8unorm-srgb'];
  if (kind === 'float' && format === 'rgba8unorm-srgb') return ['holds floats', 'rgba16float'];
  return undefined;
}

/** Has the last step encode an sRGB output where the target does not. It throws if the two cannot agree. */
export function suitOutput(chain: Pick<Material, 'manifest' | 'variant' | 'block'>, target: OutputTarget): void {
  const { manifest, variant } = chain;
  const main = variant.passes.at(-1)!;
  const format = main.colorFormats!.at(-1)!;
  const mismatch = mismatchOf(format, target);
  if (mismatch) {
    throw new Error(
      `The output of ${manifest.name} is ${format}, but this target ${mismatch[0]}. ` +
        `Draw into another, or give the chain output: { format: '${mismatch[1]}' }.`,
    );
  }
  if (format !== 'rgba8unorm-srgb') return;
  const encodeSrgb = Number(target.kind !== 'srgb');
  const screen = main.blocks.find(({ name }) => name === SCREEN_BLOCK);
  if (screen?.members.some(({ name }) => name === 'encodeSrgb')) chain.block(SCREEN_BLOCK).set({ encodeSrgb });
  else if (encodeSrgb) throw new Error(`This build of ${manifest.name} needs an sRGB target. Build its bundle again.`);
}
