/** Waves that move the mesh, and ripples that only bend its normal. Lengths are in metres. */

import { cos, dot, effect, f32, param, sin, smoothstep, vec2, vec3, type F32, type Vec2 } from 'mordant';
import { gradientNoise, safeNormalize } from 'mordant/materials';

const GRAVITY = 9.81;

interface Wave {
  readonly length: number;
  /** In radians from +X. */
  readonly heading: number;
  /** Its height times its wave number. A crest folds over where these add up to 1. */
  readonly steepness: number;
}

const SWELL: Wave[] = [
  { length: 7.1, heading: 0.65, steepness: 0.12 },
  { length: 4.3, heading: 1.05, steepness: 0.12 },
  { length: 2.9, heading: 0.2, steepness: 0.1 },
  { length: 1.9, heading: 0.85, steepness: 0.08 },
];

// No two lengths or headings are in a simple ratio, so the pattern does not repeat.
const RIPPLES: Wave[] = Array.from({ length: 12 }, (_, index) => ({
  length: 1.7 * 0.82 ** index,
  heading: 0.65 + 2.1 * Math.sin(2.4 * index + 1),
  steepness: 0.042,
}));

/** Gerstner's waves: each point of the surface goes round a circle, which makes crests sharp and troughs wide. */
function addWaves(waves: readonly Wave[], place: Vec2, time: F32) {
  let [offset, tilt] = [vec3(0), vec3(0)];
  for (const [index, { length, heading, steepness }] of waves.entries()) {
    const [number, east, south] = [(2 * Math.PI) / length, Math.cos(heading), Math.sin(heading)];
    const phase = f32(dot(place, vec2(east, south)) * number - time * Math.sqrt(GRAVITY * number) + index * 1.7);
    const circle = vec3(east * cos(phase), sin(phase), south * cos(phase));
    offset = vec3(offset + circle * (steepness / number));
    tilt = vec3(tilt + circle * steepness);
  }
  return { offset, tilt };
}

export const waves = effect('waves', {
  params: {
    height: param.float(1, { min: 0, max: 2 }),
    ripples: param.float(1, { min: 0, max: 2 }),
    /** How sharp a crest must be to break. */
    breaking: param.float(0.07, { min: 0, max: 1 }),
  },
  varyings: { crest: f32, rest: vec2 },
  addsFields: { foam: f32 },
  vertex({ params, vertex, varyings, time }) {
    const { offset, tilt } = addWaves(SWELL, vertex.position.xz, time());
    varyings.rest = vertex.position.xz;
    varyings.crest = tilt.y * params.height;
    vertex.position += offset * params.height;
    vertex.normal = safeNormalize(vec3(vertex.normal - tilt * params.height));
  },
  apply({ params, surface, varyings: { crest, rest }, time }) {
    // Noise bends the ripples' straight lines, and leaves some patches calmer than others.
    const gust = vec2(gradientNoise(vec2(rest * 0.7)), gradientNoise(vec2(rest * 0.7 + 31)));
    const chop = vec2(gradientNoise(vec2(rest * 2.9 + 7)), gradientNoise(vec2(rest * 2.9 + 53)));
    const { tilt } = addWaves(RIPPLES, vec2(rest + gust * 1.3 + chop * 0.35), time());
    surface.normal = safeNormalize(vec3(surface.normal - tilt * (params.ripples * 2 * gust.x)));
    surface.foam = f32(0.66 * smoothstep(0, 0.3, crest - params.breaking));
  },
});
