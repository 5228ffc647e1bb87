/** For tests that look at a live page. */

import sharp from 'sharp';
import { expect } from 'vitest';

/** The timeout only catches a hang. */
export const expectSoon = (read) => expect.poll(read, { timeout: 90_000, interval: 100 });

export const addressIn = async (server) => /http:\S+/.exec(await server.next(/http:\/\/127\.0\.0\.1:\d+\//))[0];

/** Gives a function from a column and a row to red, green and blue. It has the picture's `width` and `height`. */
export async function pixelsOf(image) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = ([column, row]) => Array.from(data.subarray(3 * (row * info.width + column)).subarray(0, 3));
  return Object.assign(at, { width: info.width, height: info.height });
}

/** The colour at a point of an element, given in shares of its size. */
export async function colorOf(locator, across = 0.5, down = 0.5) {
  const at = await pixelsOf(await locator.screenshot());
  return at([Math.floor(across * at.width), Math.floor(down * at.height)]);
}

export const near = (channels, steps = 2) =>
  channels.map((channel) => expect.closeTo(channel, -Math.log10(2 * steps + 1)));
