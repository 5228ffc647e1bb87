/** Images as the numbers that they store. */

import sharp, { type Metadata } from 'sharp';
import { refuse } from '../files.js';

/** The smallest platforms take 4096 a side. */
export const MAX_PIXELS = 8192 * 8192;

export interface Pixels {
  readonly width: number;
  readonly height: number;
  /** RGBA, with rows from the top. */
  readonly data: Uint8Array;
  readonly hasAlpha: boolean;
  readonly hasProfile: boolean;
}

const SIXTEEN_TO_EIGHT_BITS = 0xffff / 0xff;

function checkKind({ width, height, space, depth, format }: Metadata, name: string): void {
  if (width * height > MAX_PIXELS)
    refuse('too-large', `${name} is ${width}×${height}, which is more than 8192×8192 pixels.`, 'Scale it down.');
  const isPlain = ['srgb', 'rgb16', 'b-w', 'grey16'].includes(space) && ['uchar', 'ushort'].includes(depth);
  if (!isPlain || format === 'svg')
    refuse('bad-image', `${name} is not grey or RGB pixels of up to 16 bits.`, 'Save it as a PNG.');
}

/**
 * No profile, gamma or premultiplication is applied, since masks and normals are data. The EXIF orientation is applied,
 * since that is how the artist saw them.
 */
export async function decodePixels(bytes: Uint8Array, name: string): Promise<Pixels> {
  const failed = (error: Error): never =>
    refuse('bad-image', `Cannot read the image ${name}: ${error.message.split('\n')[0]!.trim()}.`, 'Export it again.');
  const open = (): ReturnType<typeof sharp> =>
    sharp(bytes, { ignoreIcc: true, autoOrient: true, limitInputPixels: false });
  const metadata = await Promise.resolve()
    .then(() => open().metadata())
    .catch(failed);
  checkKind(metadata, name);
  const {
    autoOrient: { width, height },
    hasAlpha,
    hasProfile,
  } = metadata;
  const depth = metadata.depth === 'ushort' ? 'ushort' : 'uchar';
  const raw = await open()
    .toColourspace(depth === 'ushort' ? 'rgb16' : 'srgb')
    .ensureAlpha()
    .raw({ depth })
    .toBuffer()
    .catch(failed);
  return { width, height, hasAlpha, hasProfile, data: depth === 'ushort' ? narrowed(raw) : raw };
}

function narrowed(raw: Uint8Array): Uint8Array {
  const words = new Uint16Array(raw.buffer, raw.byteOffset, raw.length / 2);
  const data = new Uint8Array(words.length);
  for (let index = 0; index < words.length; index++) data[index] = Math.round(words[index]! / SIXTEEN_TO_EIGHT_BITS);
  return data;
}

/** `data` has three or four channels. sharp's options for quality and effort would make a palette, so none is given. */
export const encodePng = (data: Uint8Array, width: number, height: number, channels: 3 | 4): Promise<Buffer> =>
  sharp(data, { raw: { width, height, channels } }).png({ compressionLevel: 9 }).toBuffer();
