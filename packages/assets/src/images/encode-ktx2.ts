import { bytesPerTexelOf, encodeTexels, floatToBits, type BakeFormat, type BakeManifest } from '@mordant/format';
import * as ktx from 'ktx-parse';

const VULKAN_FORMATS = {
  rgba8unorm: ktx.VK_FORMAT_R8G8B8A8_UNORM,
  'rgba8unorm-srgb': ktx.VK_FORMAT_R8G8B8A8_SRGB,
  rgba16float: ktx.VK_FORMAT_R16G16B16A16_SFLOAT,
} as const;

const CHANNELS = [
  ktx.KHR_DF_CHANNEL_RGBSDA_RED,
  ktx.KHR_DF_CHANNEL_RGBSDA_GREEN,
  ktx.KHR_DF_CHANNEL_RGBSDA_BLUE,
  ktx.KHR_DF_CHANNEL_RGBSDA_ALPHA,
];

/** `levels` are linear RGBA, from the largest down. */
export function encodeKtx2(layout: BakeManifest, levels: readonly ArrayLike<number>[], writer: string): Uint8Array {
  const { dimension, format, layers } = layout;
  const container = ktx.createDefaultContainer();
  const described: ktx.KTX2Container = {
    ...container,
    keyValue: { KTXwriter: writer },
    vkFormat: VULKAN_FORMATS[format],
    typeSize: bytesPerTexelOf(format) / 4,
    pixelWidth: layout.width,
    pixelHeight: layout.height,
    pixelDepth: dimension === '3d' ? layers : 0,
    layerCount: dimension === '2d-array' ? layers : 0,
    faceCount: dimension === 'cube' ? layers : 1,
    levelCount: levels.length,
    levels: levels.map((linear) => {
      const levelData = new Uint8Array(encodeTexels(linear, format).buffer as ArrayBuffer);
      return { levelData, uncompressedByteLength: levelData.length };
    }),
    dataFormatDescriptor: [
      {
        ...container.dataFormatDescriptor[0]!,
        colorModel: ktx.KHR_DF_MODEL_RGBSDA,
        colorPrimaries: ktx.KHR_DF_PRIMARIES_BT709,
        transferFunction: format === 'rgba8unorm-srgb' ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR,
        bytesPlane: [bytesPerTexelOf(format), 0, 0, 0, 0, 0, 0, 0],
        samples: CHANNELS.map((channel, index) => describeChannel(format, channel, index)),
      },
    ],
  };
  return ktx.write(described, { keepWriter: true });
}

function describeChannel(format: BakeFormat, channel: number, index: number): ktx.KTX2BasicFormatSample {
  const bits = 2 * bytesPerTexelOf(format);
  const place = { bitOffset: index * bits, bitLength: bits - 1, samplePosition: [0, 0, 0, 0] };
  if (format === 'rgba16float') {
    const channelType = channel | ktx.KHR_DF_SAMPLE_DATATYPE_FLOAT | ktx.KHR_DF_SAMPLE_DATATYPE_SIGNED;
    return { ...place, channelType, sampleLower: floatToBits(-1) | 0, sampleUpper: floatToBits(1) };
  }
  const escapesCurve = format === 'rgba8unorm-srgb' && channel === ktx.KHR_DF_CHANNEL_RGBSDA_ALPHA;
  const channelType = channel | (escapesCurve ? ktx.KHR_DF_SAMPLE_DATATYPE_LINEAR : 0);
  return { ...place, channelType, sampleLower: 0, sampleUpper: 255 };
}
