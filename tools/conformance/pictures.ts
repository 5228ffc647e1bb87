import { mkdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import sharp from 'sharp';
import type { Picture, Scene } from './scene.js';

const FOLDER = new URL('../../out/pictures/', import.meta.url);

/** Saves a picture under `out/pictures`, for a person to look at. */
export async function savePicture(name: string, picture: Picture, { width, height }: Scene): Promise<void> {
  const bytes = Uint8ClampedArray.from(picture.subarray(0, width * height * 4), (value) => value * 255);
  mkdirSync(FOLDER, { recursive: true });
  await sharp(bytes, { raw: { width, height, channels: 4 } }).toFile(fileURLToPath(new URL(`${name}.png`, FOLDER)));
}
