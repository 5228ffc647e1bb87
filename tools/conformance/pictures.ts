import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import type { Picture, Scene } from './scene.js';

const FOLDER = new URL('../../out/pictures/', import.meta.url);

/** Saves a picture under `out/pictures`, for a person to look at. */
export function savePicture(name: string, picture: Picture, { width, height }: Scene): void {
  const png = new PNG({ width, height });
  png.data.set(Uint8ClampedArray.from(picture.subarray(0, width * height * 4), (value) => value * 255));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(fileURLToPath(new URL(`${name}.png`, FOLDER)), PNG.sync.write(png));
}

export function largestDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let largest = a.length === b.length ? 0 : Infinity;
  for (let index = 0; index < a.length; index++) largest = Math.max(largest, Math.abs(a[index]! - b[index]!));
  return largest;
}
