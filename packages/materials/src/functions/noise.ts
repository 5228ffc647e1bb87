/** Noise over a grid of unit cells. Its hash is made of integers, so every GPU gives the same pattern. */

import {
  checkChoice,
  checkInteger,
  checkKeys,
  checkValue,
  dot,
  f32,
  floor,
  fn,
  ivec2,
  loop,
  min,
  mix,
  sqrt,
  uvec2,
  variable,
  vec2,
  type F32,
  type Formula,
  type IVec2,
  type Vec2,
} from '@mordant/dsl/public';

/** Two numbers from 0 up to 1 for each cell: `pcg2d` of Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020). */
export const hash = fn('hash', {
  params: { cell: ivec2 },
  returns: vec2,
  body({ cell }) {
    const multiplier = 1_664_525;
    let bits = uvec2(uvec2(cell) * multiplier + 1_013_904_223);
    for (let round = 0; round < 2; round++) {
      const x = bits.x + bits.y * multiplier;
      const stirred = uvec2(x, bits.y + x * multiplier);
      bits = uvec2(stirred ^ (stirred >> 16));
    }
    // A float holds 24 bits exactly.
    return vec2(bits >> 8) * 2 ** -24;
  },
});

/** The options of every noise. */
export interface NoiseOptions {
  /** The pattern repeats after this many cells, across and down, so that a texture made of it tiles. */
  readonly period?: number | readonly [number, number] | undefined;
}

/** A noise over a grid of unit cells, from 0 to 1. */
export type Noise = (point: Vec2, options?: NoiseOptions) => F32;

function hashOf(cell: IVec2, options: NoiseOptions): Vec2 {
  checkKeys('Noise', options, ['period']);
  const sides = sidesOf(options.period, 2);
  return hash({ cell: sides ? cell.mod(ivec2(sides[0]!, sides[1]!)) : cell });
}

/** A period as one whole number for each axis. */
export function sidesOf(period: number | readonly number[] | undefined, axes: number): number[] | undefined {
  if (period === undefined) return undefined;
  const sides: readonly number[] = Array.isArray(period) ? period : Array.from({ length: axes }, () => period);
  checkChoice('The number of sides in `period`', sides.length, [axes]);
  return sides.map((side) => checkInteger('`period`', side, 1, 2 ** 24));
}

/** Blends what the four corners of a point's cell contribute, with Perlin's quintic, which leaves no crease. */
function betweenCorners(point: Vec2, options: NoiseOptions, valueOf: (random: Vec2, offset: Vec2) => F32): F32 {
  const cell = floor(point);
  const inside = point.sub(cell).named('inside');
  const corner = (x: number, y: number): F32 =>
    valueOf(hashOf(ivec2(ivec2(cell) + ivec2(x, y)), options), vec2(inside - vec2(x, y)));
  const eased = vec2(inside * inside * inside * ((inside * 6 - 15) * inside + 10)).named('eased');
  return mix(mix(corner(0, 0), corner(1, 0), eased.x), mix(corner(0, 1), corner(1, 1), eased.x), eased.y);
}

/** Smooth noise from 0 to 1, with a random value at each corner of a cell. */
export function valueNoise(point: Formula<Vec2>, options: NoiseOptions = {}): F32 {
  return betweenCorners(checkValue('`point`', point, vec2), options, (random) => random.x);
}

/** Smooth noise from 0 to 1, which is one half at every corner. It shows its grid less than `valueNoise`. */
export function gradientNoise(point: Formula<Vec2>, options: NoiseOptions = {}): F32 {
  const at = checkValue('`point`', point, vec2);
  return f32(betweenCorners(at, options, (random, offset) => dot(random - 0.5, offset)) + 0.5);
}

/** The distance to the nearest of the points that lie one in each cell, up to 1 (Worley, 1996). */
export function cellNoise(point: Formula<Vec2>, options: NoiseOptions = {}): F32 {
  const at = checkValue('`point`', point, vec2);
  const cell = floor(at);
  const inside = at - cell;
  const nearest = variable(f32(1), 'nearest');
  loop(9, (index) => {
    const step = ivec2(index % 3, index / 3) - 1;
    const offset = vec2(step) + hashOf(ivec2(ivec2(cell) + step), options) - inside;
    nearest.value = min(nearest.value, dot(offset, offset));
  });
  return sqrt(nearest.value);
}

/** The options of `fractalNoise`. */
export interface FractalOptions extends NoiseOptions {
  /** Default: 4. */
  readonly octaves?: number;
  /** Default: `gradientNoise`. */
  readonly noise?: Noise;
}

/** Octaves of a noise, each twice as fine and half as strong as the last. From 0 to 1. */
export function fractalNoise(point: Formula<Vec2>, options: FractalOptions = {}): F32 {
  checkKeys('`fractalNoise`', options, ['period', 'octaves', 'noise']);
  const at = checkValue('`point`', point, vec2);
  const { period, octaves = 4, noise = gradientNoise } = options;
  const sides = sidesOf(period, 2);
  return sumOctaves(octaves, (scale, shift) =>
    noise(vec2(at * scale + shift), { period: sides && [sides[0]! * scale, sides[1]! * scale] }),
  );
}

/** The weights add up to 1. Without a shift, every octave would have a corner at the origin. */
export function sumOctaves(octaves: number, noiseAt: (scale: number, shift: number) => F32): F32 {
  const totalWeight = 2 - 2 ** (1 - checkInteger('`octaves`', octaves, 1, 12));
  const layers = Array.from({ length: octaves }, (_, octave) =>
    f32(noiseAt(2 ** octave, octave * 17.31) * (1 / 2 ** octave / totalWeight)),
  );
  return layers.reduce((sum, layer) => sum.add(layer));
}
