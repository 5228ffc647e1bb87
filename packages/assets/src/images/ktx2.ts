/** What a KTX2 file's header says. Its blocks are not decoded. */

import { createHash } from 'node:crypto';
import {
  KHR_DF_MODEL_ETC1S,
  KHR_DF_MODEL_UASTC,
  KHR_DF_TRANSFER_SRGB,
  read,
  VK_FORMAT_UNDEFINED,
  type KTX2Container,
} from 'ktx-parse';
import { astc, bytesOf, ETC2_RGB, ETC2_RGBA, type Format, type Shape } from '../audit/formats.js';
import { refuse } from '../files.js';
import { MAX_PIXELS } from './pixels.js';

export interface Ktx2Image extends Shape {
  readonly format: Format;
  readonly isCube: boolean;
  readonly isSrgb: boolean;
  /** Its numbers are not bounded by 0 and 1. */
  readonly isFloat: boolean;
  /** False if it has one level, and does not ask the loader to make the rest. */
  readonly hasMipmaps: boolean;
  /** The number of mip levels that are stored. Zero where the loader makes them. */
  readonly levels: number;
  /** The letters of `rgba` that the file has. */
  readonly channels: string;
  readonly digest: string;
  /** The first level, if it is plain RGBA8. */
  readonly rgba: Uint8Array | undefined;
}

const MAGIC = Buffer.from('«KTX 20»\r\n\x1a\n', 'latin1');

export const isKtx2 = (bytes: Uint8Array): boolean => MAGIC.equals(bytes.subarray(0, MAGIC.length));

/** Formats by Vulkan's numbers: the first number, the last number, the name and the channels. */
// prettier-ignore
const FORMATS: readonly (readonly [number, number, string, string])[] = [
  [4, 4, 'RGB565', 'rgb'], [9, 15, 'R8', 'r'], [16, 22, 'RG8', 'rg'], [23, 29, 'RGB8', 'rgb'], [37, 43, 'RGBA8', 'rgba'],
  [44, 50, 'BGRA8', 'rgba'], [70, 75, 'R16', 'r'], [76, 76, 'R16F', 'r'], [77, 82, 'RG16', 'rg'], [83, 83, 'RG16F', 'rg'],
  [90, 90, 'RGB16F', 'rgb'], [91, 96, 'RGBA16', 'rgba'], [97, 97, 'RGBA16F', 'rgba'], [100, 100, 'R32F', 'r'],
  [103, 103, 'RG32F', 'rg'], [106, 106, 'RGB32F', 'rgb'], [109, 109, 'RGBA32F', 'rgba'], [122, 122, 'R11G11B10F', 'rgb'],
  [123, 123, 'RGB9E5', 'rgb'], [131, 132, 'BC1', 'rgb'], [133, 134, 'BC1', 'rgba'], [135, 136, 'BC2', 'rgba'],
  [137, 138, 'BC3', 'rgba'], [139, 140, 'BC4', 'r'], [141, 142, 'BC5', 'rg'], [143, 144, 'BC6H', 'rgb'],
  [145, 146, 'BC7', 'rgba'], [147, 148, 'ETC2 RGB', 'rgb'], [149, 150, 'ETC2 RGBA1', 'rgba'],
  [151, 152, 'ETC2 RGBA', 'rgba'], [153, 154, 'EAC R', 'r'], [155, 156, 'EAC RG', 'rg'],
];

const rowOf = (vkFormat: number): (typeof FORMATS)[number] | undefined =>
  FORMATS.find(([first, last]) => vkFormat >= first && vkFormat <= last);

const isAstc = (vkFormat: number): boolean =>
  (vkFormat >= 157 && vkFormat <= 184) || (vkFormat >= 1_000_066_000 && vkFormat <= 1_000_066_013);

const FLOAT_SAMPLE = 0x80;

/** By the number of a UASTC sample's channel: RGB, RRR and RG. The others have an alpha. */
const UASTC_CHANNELS: Partial<Record<number, string>> = { 0: 'rgb', 4: 'rgb', 6: 'rg' };

function channelsOf({ vkFormat, dataFormatDescriptor: [descriptor] }: KTX2Container): string {
  const { colorModel, samples } = descriptor!;
  if (colorModel === KHR_DF_MODEL_ETC1S) return samples.length > 1 ? 'rgba' : 'rgb';
  if (colorModel === KHR_DF_MODEL_UASTC) return UASTC_CHANNELS[(samples[0]?.channelType ?? 0) & 0xf] ?? 'rgba';
  return rowOf(vkFormat)?.[3] ?? 'rgba';
}

function formatOf({ vkFormat, dataFormatDescriptor: [descriptor] }: KTX2Container): Format {
  const { colorModel, samples, texelBlockDimension, bytesPlane } = descriptor!;
  // Basis Universal becomes one of these when it is loaded.
  if (vkFormat === VK_FORMAT_UNDEFINED)
    return colorModel !== KHR_DF_MODEL_ETC1S ? astc(4) : samples.length > 1 ? ETC2_RGBA : ETC2_RGB;
  const [width, height] = texelBlockDimension.map((side) => side + 1) as [number, number];
  if (isAstc(vkFormat)) return astc(width, height);
  const name = rowOf(vkFormat)?.[2] ?? `format ${vkFormat}`;
  // A supercompressed file may leave the size of a block at zero.
  const blockBytes =
    bytesPlane[0] || Math.ceil(Math.max(...samples.map((one) => one.bitOffset + one.bitLength + 1)) / 8);
  return { name, block: [width, height], blockBytes };
}

export function readKtx2(bytes: Uint8Array, name: string): Ktx2Image {
  const corrupt = (cause: string): never =>
    refuse('bad-image', `Cannot read the image ${name}: ${cause}.`, 'Export it again.');
  let container: KTX2Container;
  try {
    // A copy, so that an offset past the end cannot reach other bytes of a shared buffer.
    container = read(new Uint8Array(bytes));
  } catch {
    return corrupt('it is cut short, or is not KTX2');
  }
  const { pixelWidth: width, pixelHeight, pixelDepth, layerCount, faceCount, levels, levelCount } = container;
  const [height, layers] = [pixelHeight || 1, (layerCount || 1) * faceCount];
  if (width * height > MAX_PIXELS)
    refuse('too-large', `${name} is ${width}×${height}, which is more than 8192×8192 pixels.`, 'Scale it down.');
  const format = formatOf(container);
  const shape = { width, height, depth: pixelDepth || 1, layers };
  const isPlain = container.supercompressionScheme === 0;
  const size = bytesOf(shape, format, 1);
  if (!(size > 0) || levels.length > 32 || (isPlain && levels[0]!.levelData.length < size))
    corrupt('its header does not fit its data');
  const { transferFunction, samples } = container.dataFormatDescriptor[0]!;
  return {
    ...shape,
    format,
    isCube: faceCount === 6,
    isSrgb: transferFunction === KHR_DF_TRANSFER_SRGB,
    isFloat: samples.some(({ channelType }) => channelType & FLOAT_SAMPLE),
    hasMipmaps: levelCount !== 1,
    levels: levelCount,
    channels: channelsOf(container),
    digest: createHash('sha256')
      .update(`${container.vkFormat} ${width} ${height}`)
      .update(levels[0]!.levelData)
      .digest('hex'),
    rgba: isPlain && format.name === 'RGBA8' ? levels[0]!.levelData : undefined,
  };
}
