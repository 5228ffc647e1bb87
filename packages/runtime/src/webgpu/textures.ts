import { floatToHalfBits } from '@mordant/format';
import { layersOf, type TextureUse } from '../drawing/texture-uses.js';
import { TEXTURE } from './flags.js';

export function createTexture(
  device: GPUDevice,
  { dimension }: Pick<TextureUse, 'dimension'>,
  size: number[],
  format: GPUTextureFormat,
  mipLevelCount = 1,
  usage = 0,
): GPUTexture {
  const descriptor = {
    size,
    format,
    mipLevelCount,
    dimension: dimension === '3d' ? '3d' : '2d',
    // Compatibility mode has one kind of view for each texture.
    textureBindingViewDimension: dimension,
    usage: TEXTURE.sampled | TEXTURE.copyTo | usage,
  } as const;
  return device.createTexture(descriptor);
}

/** The formats that have a twin with `-srgb`. */
const UNDECODED = /^(rgba8|bgra8|bc.-rgba-|etc2-rgb.*|astc.*)unorm$/;

/** A view does not tell its format. */
export function checkDecodes(given: unknown, { name }: TextureUse): void {
  if (given instanceof GPUTexture && UNDECODED.test(given.format))
    throw new Error(`${name} holds sRGB colour, so its texture needs the format ${given.format}-srgb.`);
}

/** The formats of integers end as their sample types are named. */
export function checkKind({ format }: GPUTexture, use: TextureUse): void {
  if (use.sampleType ? !format.endsWith(use.sampleType) : /^r.*int$/.test(format))
    throw new Error(`${use.name} is read as ${use.sampleType ?? 'float'}, so it cannot have the format ${format}.`);
}

export function createNeutral(device: GPUDevice, use: TextureUse): GPUTexture {
  const { depth, neutral } = use;
  // An integer texture's neutral is zeros, which have the same bits as halves.
  const format = depth ? 'depth16unorm' : `rgba16${use.sampleType ?? 'float'}`;
  const texture = createTexture(device, use, [1, 1, layersOf(use)], format as GPUTextureFormat);
  const texel = new Uint16Array(depth ? [neutral[0]! * 0xffff] : neutral.map(floatToHalfBits));
  for (let layer = 0; layer < layersOf(use); layer++)
    device.queue.writeTexture({ texture, origin: [0, 0, layer] }, texel, {}, [1]);
  return texture;
}
