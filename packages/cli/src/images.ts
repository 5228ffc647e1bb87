import type { Rendering, RenderOptions } from '@mordant/evaluator';
import { pngFile } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { noteInput } from '@mordant/project/load/inputs';
import { UsageError } from '@mordant/project/usage-error';
import sharp from 'sharp';

type ImageData = Extract<NonNullable<RenderOptions['textures']>[string], { data: unknown }>;

/** The largest texture that the smallest platforms take is 4096 a side; four times that area leaves room. */
const MAX_PIXELS = 8192 * 8192;

export const readImages = async (files: ReadonlyMap<string, readonly string[]>): Promise<Record<string, ImageData>> =>
  Object.fromEntries(await Promise.all([...files].map(async ([name, layers]) => [name, await readImage(layers)])));

/** Several files are the layers of an array, the slices of a volume or the faces of a cube. */
export async function readImage(files: readonly string[]): Promise<ImageData> {
  const layers = await Promise.all(files.map(readLayer));
  const { width, height } = layers[0]!.info;
  const odd = layers.findIndex(({ info }) => info.width !== width || info.height !== height);
  if (odd !== -1) throw new UsageError(`${files[odd]} is not the same size as ${files[0]}.`);
  const isDeep = layers.some(({ data }) => data instanceof Uint16Array);
  const data = new (isDeep ? Uint16Array : Uint8Array)(4 * width * height * layers.length);
  layers.forEach((layer, index) => data.set(isDeep ? widened(layer.data) : layer.data, 4 * width * height * index));
  return { width, height, layers: layers.length, data };
}

type Channels = Uint8Array | Uint16Array;

const widened = (data: Channels): Channels =>
  data instanceof Uint16Array ? data : Uint16Array.from(data, (byte) => byte * 0x101);

/** The stored values, as a GPU would get them: a colour profile would change the data in masks and normal maps. */
async function readLayer(file: string): Promise<{ data: Channels; info: { width: number; height: number } }> {
  try {
    const image = sharp(noteInput(file), { ignoreIcc: true, limitInputPixels: MAX_PIXELS });
    const isDeep = (await image.metadata()).depth === 'ushort';
    const { data, info } = await image
      .toColourspace(isDeep ? 'rgb16' : 'srgb')
      .ensureAlpha()
      .raw({ depth: isDeep ? 'ushort' : 'uchar' })
      .toBuffer({ resolveWithObject: true });
    return { data: isDeep ? new Uint16Array(Uint8Array.from(data).buffer) : data, info };
  } catch (error) {
    throw new UsageError(`Cannot read the image ${file}: ${(error as Error).message}`);
  }
}

export const encodePng = (
  { width, height }: Pick<Rendering, 'width' | 'height'>,
  rgba: Uint8ClampedArray,
): Promise<Buffer> =>
  sharp(rgba, { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();

export async function writePng(file: string, picture: Rendering): Promise<void> {
  const rgba = Uint8ClampedArray.from(picture.pixels, (value) => value * 255);
  await writeFiles(pngFile(file, await encodePng(picture, rgba)));
}
