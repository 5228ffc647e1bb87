/** Values that a file would hide: 8 bits store NaN as black, and a filter spreads one over its neighbours. */

import type { Bake, Table } from '@mordant/dsl';
import type { Rendering } from '@mordant/evaluator';
import { floatToHalfBits, halfBitsToFloat } from '@mordant/format';
import type { Diagnostic, Shader } from '@mordant/ir';

const NAN_FIX =
  'Look for a division by zero, or `sqrt` or `log` of a negative number. `mordant report` lints for these.';

/** How many of the RGBA pixels have a bad channel, and where the first is. Layers follow one another. */
function describeBad(
  rgba: ArrayLike<number>,
  { width, height }: Pick<Rendering, 'width' | 'height'>,
  isBad: (value: number) => boolean,
): string | undefined {
  let [count, first] = [0, -1];
  for (let at = 0; at < rgba.length; at += 4) {
    if (!(isBad(rgba[at]!) || isBad(rgba[at + 1]!) || isBad(rgba[at + 2]!) || isBad(rgba[at + 3]!))) continue;
    if (count++ === 0) first = at / 4;
  }
  if (count === 0) return undefined;
  const row = Math.floor(first / width);
  const layer = rgba.length > 4 * width * height ? ` of layer ${Math.floor(row / height)}` : '';
  return `${count} of ${rgba.length / 4} pixels. The first is at (${first % width}, ${row % height})${layer}, from the top left`;
}

export function checkPicture({ name, site }: Shader, picture: Rendering): Diagnostic[] {
  const where = describeBad(picture.pixels, picture, Number.isNaN);
  if (!where) return [];
  return [
    { code: 'nan-pixels', message: `\`${name}\` gives NaN in ${where}.`, position: site.position(), fix: NAN_FIX },
  ];
}

const overflowsHalf = (value: number): boolean => Math.abs(halfBitsToFloat(floatToHalfBits(value))) === Infinity;

const TEXEL_FAULTS = [
  { code: 'nan-pixels', what: 'NaN', isBad: Number.isNaN, fix: NAN_FIX },
  { code: 'infinite-pixels', what: 'more than a half float holds', isBad: overflowsHalf, fix: 'Keep it within 65504.' },
] as const;

/** Checks the levels up to the first with a bad texel. A bake of 8 bits has clamped its texels already. */
export function checkTexels({ name, site }: Bake, { width, height, data, mipmaps = [] }: Table): Diagnostic[] {
  for (const [level, rgba] of [data, ...mipmaps].entries()) {
    const size = { width: Math.max(width >> level, 1), height: Math.max(height >> level, 1) };
    for (const { code, what, isBad, fix } of TEXEL_FAULTS) {
      const where = describeBad(rgba, size, isBad);
      const subject = level === 0 ? `\`${name}\`` : `Level ${level} of \`${name}\``;
      if (where) return [{ code, message: `${subject} gives ${what} in ${where}.`, position: site.position(), fix }];
    }
  }
  return [];
}
