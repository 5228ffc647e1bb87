/** Noise over a grid of unit cubes. Its hash is made of integers, so every GPU gives the same pattern. */

import {
  checkKeys,
  checkValue,
  dot,
  f32,
  floor,
  fn,
  ivec3,
  loop,
  min,
  mix,
  sqrt,
  uvec3,
  variable,
  vec3,
  type F32,
  type Formula,
  type IVec3,
  type UVec3,
  type Vec3,
} from '@mordant/dsl/public';
import { sidesOf, sumOctaves } from './noise.js';

function stirred(bits: UVec3): UVec3 {
  const x = bits.x + bits.y * bits.z;
  const y = bits.y + bits.z * x;
  return uvec3(x, y, bits.z + x * y);
}

/** Three numbers from 0 up to 1 for each cell: `pcg3d` of Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020). */
export const hash3d = fn('hash3d', {
  params: { cell: ivec3 },
  returns: vec3,
  body({ cell }) {
    const once = stirred(uvec3(uvec3(cell) * 1_664_525 + 1_013_904_223));
    const twice = stirred(uvec3(once ^ (once >> 16)));
    // A float holds 24 bits exactly.
    return vec3(twice >> 8) * 2 ** -24;
  },
});

/** The options of every 3D noise. */
export interface Noise3dOptions {
  /** The pattern repeats after this many cells along X, Y and Z, so that a volume made of it tiles. */
  readonly period?: number | readonly [number, number, number] | undefined;
}

/** A noise over a grid of unit cubes, from 0 to 1. */
export type Noise3d = (point: Vec3, options?: Noise3dOptions) => F32;

function hashOf(cell: IVec3, options: Noise3dOptions): Vec3 {
  checkKeys('Noise', options, ['period']);
  const sides = sidesOf(options.period, 3);
  return hash3d({ cell: sides ? cell.mod(ivec3(sides[0]!, sides[1]!, sides[2]!)) : cell });
}

/** Blends what the eight corners of a point's cell contribute, with Perlin's quintic, which leaves no crease. */
function betweenCorners(point: Vec3, options: Noise3dOptions, valueOf: (random: Vec3, offset: Vec3) => F32): F32 {
  const cell = floor(point);
  const inside = vec3(point - cell).named('inside');
  const eased = vec3(inside * inside * inside * ((inside * 6 - 15) * inside + 10)).named('eased');
  const corner = (x: number, y: number, z: number): F32 =>
    valueOf(hashOf(ivec3(ivec3(cell) + ivec3(x, y, z)), options), vec3(inside - vec3(x, y, z)));
  const edge = (y: number, z: number): F32 => mix(corner(0, y, z), corner(1, y, z), eased.x);
  const face = (z: number): F32 => mix(edge(0, z), edge(1, z), eased.y);
  return mix(face(0), face(1), eased.z);
}

/** Smooth noise from 0 to 1, with a random value at each corner of a cube. */
export function valueNoise3d(point: Formula<Vec3>, options: Noise3dOptions = {}): F32 {
  return betweenCorners(checkValue('`point`', point, vec3), options, (random) => random.x);
}

/** Smooth noise from 0 to 1, which is one half at every corner. It shows its grid less than `valueNoise3d`. */
export function gradientNoise3d(point: Formula<Vec3>, options: Noise3dOptions = {}): F32 {
  const at = checkValue('`point`', point, vec3);
  const slopes = betweenCorners(at, options, (random, offset) => dot(random - 0.5, offset));
  // Each axis adds at most a quarter either way, so three of them could leave the range.
  return f32(slopes * (2 / 3) + 0.5);
}

/** The distance to the nearest of the points that lie one in each cube, up to 1 (Worley, 1996). */
export function cellNoise3d(point: Formula<Vec3>, options: Noise3dOptions = {}): F32 {
  const at = checkValue('`point`', point, vec3);
  const cell = floor(at);
  const inside = at - cell;
  const nearest = variable(f32(1), 'nearest');
  loop(27, (index) => {
    const step = ivec3(index % 3, (index / 3) % 3, index / 9) - 1;
    const offset = vec3(vec3(step) + hashOf(ivec3(ivec3(cell) + step), options) - inside);
    nearest.value = min(nearest.value, dot(offset, offset));
  });
  return sqrt(nearest.value);
}

/** The options of `fractalNoise3d`. */
export interface Fractal3dOptions extends Noise3dOptions {
  /** Default: 4. */
  readonly octaves?: number;
  /** Default: `gradientNoise3d`. */
  readonly noise?: Noise3d;
}

/** Octaves of a 3D noise, each twice as fine and half as strong as the last. From 0 to 1. */
export function fractalNoise3d(point: Formula<Vec3>, options: Fractal3dOptions = {}): F32 {
  checkKeys('`fractalNoise3d`', options, ['period', 'octaves', 'noise']);
  const at = checkValue('`point`', point, vec3);
  const { period, octaves = 4, noise = gradientNoise3d } = options;
  const sides = sidesOf(period, 3);
  return sumOctaves(octaves, (scale, shift) =>
    noise(vec3(at * scale + shift), { period: sides && [sides[0]! * scale, sides[1]! * scale, sides[2]! * scale] }),
  );
}
