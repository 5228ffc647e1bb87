/** From one image for each mask to the textures that a material reads. */

import { join } from 'node:path';
import type { MaskChannel } from '@mordant/format';
import { ShaderError, type Diagnostic } from '@mordant/ir';
import { readBytes, refuse } from './files.js';
import { extensionOf, findImages, isReadable, matchName, stemOf } from './images/names.js';
import { decodePixels, encodePng, type Pixels } from './images/pixels.js';

export interface PackRequest {
  /** The channels of the textures to write. */
  readonly channels: readonly MaskChannel[];
  /** The material's other names, whose images must not be taken for these. */
  readonly otherNames: readonly string[];
  readonly folder: string;
  /** By a channel's name: its file, or its one value from 0 to 1. */
  readonly given: ReadonlyMap<string, string | number>;
  readonly out: string;
}

export interface PackedTexture {
  /** The path that the texture belongs at. The caller writes it. */
  readonly file: string;
  readonly png: Uint8Array;
  readonly width: number;
  readonly height: number;
  readonly sources: readonly Source[];
}

type Source = MaskChannel & { readonly from: string | number };

/** A lossy file's grey comes back with its channels this far apart. */
const GREY_TOLERANCE = 2;

export async function packTextures(request: PackRequest): Promise<PackedTexture[]> {
  const sources = findSources(request);
  const packed: PackedTexture[] = [];
  for (const texture of new Set(sources.map((source) => source.texture))) {
    const own = sources.filter((source) => source.texture === texture);
    const { width, height, png } = await packOne(own);
    const file = join(request.out, `${texture.replace(/[^\p{L}\p{M}\p{N}_ -]/gu, '_')}.png`);
    if (packed.some((other) => other.file.toLowerCase() === file.toLowerCase()))
      refuse('duplicate-name', `Two textures would both be written to ${file}.`, 'Rename one of them.');
    packed.push({ file, png, width, height, sources: own });
  }
  return packed;
}

/** Every name that has no image, or several, is reported at once. */
function findSources({ channels, otherNames, folder, given }: PackRequest): Source[] {
  // Substance's packed `OcclusionRoughnessMetallic` must not be taken for `metalness`.
  const names = [...channels.map(({ name }) => name), ...otherNames, 'orm'];
  const matches = findImages(folder, 'top').map((file) => ({ file, ...matchName(stemOf(file), names) }));
  const faults: Diagnostic[] = [];
  const sources = channels.map((channel): Source => {
    const { name } = channel;
    const named = matches.filter((match) => match.name === name);
    const readable = named.filter(({ file }) => isReadable(file) && extensionOf(file) !== 'ktx2');
    const best = readable.some(({ isExact }) => isExact) ? readable.filter(({ isExact }) => isExact) : readable;
    if (!given.has(name) && best.length !== 1) faults.push(describeChoice(channel, folder, best, named[0]?.file));
    return { ...channel, from: given.get(name) ?? join(folder, best[0]?.file ?? '') };
  });
  if (faults.length > 0) throw new ShaderError(...faults);
  return sources;
}

function describeChoice(
  { name, texture, channel }: MaskChannel,
  folder: string,
  found: readonly { file: string }[],
  unreadable: string | undefined,
): Diagnostic {
  if (found.length > 1) {
    const message = `${found.map(({ file }) => file).join(' and ')} could each be \`${name}\`.`;
    return { code: 'ambiguous-image', message, fix: `Choose one with \`--image ${name}=FILE\`.` };
  }
  if (unreadable)
    return {
      code: 'bad-image',
      message: `${unreadable} is in a format that cannot be packed.`,
      fix: 'Save it as a PNG.',
    };
  return {
    code: 'missing-image',
    message: `${folder} has no image for \`${name}\`, which goes in ${texture}.${channel}.`,
    fix: `Add ${name}.png, give it one value with \`--fill ${name}=0\`, or choose textures with \`--only\`.`,
  };
}

async function packOne(sources: readonly Source[]): Promise<{ width: number; height: number; png: Uint8Array }> {
  const stride = sources.some(({ channel }) => channel === 'a') ? 4 : 3;
  const painted = sources.filter(({ from }) => typeof from === 'string');
  let [width, height, data] = [1, 1, new Uint8Array(stride)];
  for (const [index, { from, channel }] of painted.entries()) {
    const file = String(from);
    const image = await decodePixels(readBytes(file), file);
    if (index === 0)
      [width, height, data] = [image.width, image.height, new Uint8Array(image.width * image.height * stride)];
    if (image.width !== width || image.height !== height) {
      const message = `${file} is ${image.width}×${image.height}, but ${painted[0]!.from} is ${width}×${height}, and they share \`${sources[0]!.texture}\`.`;
      refuse('image-size', message, 'Export them at one size.');
    }
    copyGrey(image, file, data.subarray('rgba'.indexOf(channel)), stride);
  }
  for (const { from, channel } of sources) {
    if (typeof from !== 'number') continue;
    for (let at = 'rgba'.indexOf(channel); at < data.length; at += stride) data[at] = Math.round(from * 255);
  }
  return { width, height, png: await encodePng(data, width, height, stride) };
}

/** Colour and transparency could each mean several things in a mask, so both are refused. */
function copyGrey({ data, width }: Pixels, file: string, target: Uint8Array, stride: number): void {
  for (let pixel = 0; 4 * pixel < data.length; pixel++) {
    const green = data[4 * pixel + 1]!;
    const tint = Math.max(Math.abs(data[4 * pixel]! - green), Math.abs(data[4 * pixel + 2]! - green));
    const fault = data[4 * pixel + 3] === 255 ? tint > GREY_TOLERANCE && 'coloured' : 'transparent';
    if (fault) {
      const message = `${file} must be grey and opaque, but is ${fault} at column ${pixel % width}, row ${Math.floor(pixel / width)}.`;
      refuse(
        'ambiguous-image',
        message,
        fault === 'coloured' ? 'Export the one channel as a grey image.' : 'Flatten it onto black or white.',
      );
    }
    target[pixel * stride] = green;
  }
}
