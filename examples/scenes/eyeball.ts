/** An eyeball that looks along +Z, with a grey-green iris that turns amber round the pupil. */

import { abs, atan, f32, length, mix, saturate, sin, smoothstep, vec2, vec3, vec4 } from 'mordant';
import type { F32, Formula, Vec2, Vec4 } from 'mordant';
import type { RenderOptions } from 'mordant/compiler';
import { cellNoise, fractalNoise, gradientNoise } from 'mordant/materials';
import { joined, lathe, moved, part } from './modelling.js';
import { paint, paintNormals } from './paint.js';
import { photoStudio } from './photo-studio.js';

/** The cornea is a smaller ball, which comes through the front of the eye at the rim of the iris. */
const CORNEA = { radius: 0.667, centre: 0.414 };

function outline(v: number): [number, number] {
  const [sine, cosine] = [Math.sin(v * Math.PI), Math.cos(v * Math.PI)];
  const cornea = CORNEA.centre * cosine + Math.sqrt(CORNEA.radius ** 2 - (CORNEA.centre * sine) ** 2);
  const reach = (1 + cornea + Math.hypot(1 - cornea, 0.02)) / 2;
  return [reach * sine, reach * cosine];
}

/** The turn round the middle of a picture, from 0 to 1, and the distance from it, which is 1 at the edge. */
function polar(uv: Vec2): { turn: F32; radius: F32 } {
  const offset = vec2(uv * 2 - 1);
  return { turn: f32(atan(offset.y, offset.x) / (2 * Math.PI) + 0.5), radius: length(offset) };
}

/** Noise with `count` cells round the circle. */
const ringNoise = (turn: Formula<F32>, count: number, outwards: Formula<F32>, octaves = 2): F32 =>
  fractalNoise(vec2(turn * count, outwards), { period: [count, 256], octaves });

function irisAt(uv: Vec2): Vec4 {
  const { turn, radius } = polar(uv);
  const wavy = turn + (ringNoise(turn, 22, radius * 6) - 0.5) * 0.028;
  const coarse = smoothstep(0.36, 0.66, ringNoise(wavy, 56, radius * 1.6));
  const fine = smoothstep(0.36, 0.68, ringNoise(wavy, 170, radius * 3 + 9));
  // The collarette is the ragged ridge a third of the way out, and crypts are the pits beside it.
  const fromCollarette = f32(radius - 0.54 - (ringNoise(turn, 17, 3.5, 3) - 0.5) * 0.36);
  const ridge = 1 - smoothstep(0, 0.05, abs(fromCollarette));
  const pits = 1 - smoothstep(0.16, 0.5, cellNoise(vec2(wavy * 30, radius * 5), { period: [30, 256] }));
  const crypts = pits * (1 - smoothstep(0.08, 0.24, abs(fromCollarette - 0.1)));
  const furrows = smoothstep(0.6, 1, sin(radius * 62 + ringNoise(turn, 7, 1.5) * 16)) * smoothstep(0.72, 0.85, radius);

  const fibres = f32(coarse * 0.55 + fine * 0.45);
  const outer = mix(vec3(0.025, 0.06, 0.085), vec3(0.24, 0.38, 0.42), fibres);
  const inner = mix(vec3(0.07, 0.025, 0.008), vec3(0.42, 0.23, 0.08), fibres);
  const stroma = mix(inner, outer, smoothstep(-0.08, 0.18, fromCollarette - (coarse - 0.5) * 0.14));
  const ridged = mix(stroma, vec3(0.55, 0.45, 0.26), ridge * (0.2 + fine * 0.45));
  const ruff = smoothstep(0.335, 0.4, radius - (fine - 0.5) * 0.02);
  return vec4(mix(vec3(0.025, 0.008, 0.003), vec3(ridged * (1 - crypts * 0.65) * (1 - furrows * 0.3)), ruff), 1);
}

/** The distance over the eyeball from the middle of the iris to the edge of the sclera's texture. */
const REACH = 1.7;

/** Vessels are the lines along which a noise is one half. They thin out towards the iris. */
function vesselsAt(uv: Vec2): F32 {
  const { turn, radius: share } = polar(uv);
  const radius = share * REACH;
  const wander = turn + (fractalNoise(vec2(uv * 18), { octaves: 3 }) - 0.5) * 0.045;
  const network = (count: number, width: number, seed: number): F32 => {
    const line = abs(ringNoise(wander, count, radius * count * 0.09 + seed, 1) - 0.5);
    const strength = smoothstep(0.35, 0.62, gradientNoise(vec2(uv * 8 + seed))) * smoothstep(0.45, 1.15, radius);
    return f32(saturate(1 - line / (width * (0.3 + strength))) * strength);
  };
  return saturate(network(13, 0.011, 2) * 0.9 + network(27, 0.02, 7) * 0.5 + network(55, 0.035, 13) * 0.22);
}

function scleraAt(uv: Vec2): Vec4 {
  const radius = polar(uv).radius * REACH;
  const flush = smoothstep(0.65, 1.6, radius + (fractalNoise(vec2(uv * 9), { octaves: 2 }) - 0.5) * 0.4);
  const white = mix(vec3(0.46, 0.49, 0.54), vec3(0.72, 0.68, 0.64), smoothstep(0.46, 0.62, radius));
  return vec4(mix(mix(white, vec3(0.68, 0.46, 0.42), flush), vec3(0.5, 0.04, 0.04), vesselsAt(uv) * 0.85), 1);
}

export default function eyeball(): RenderOptions {
  const shape = moved(lathe(outline), ([x, y, z]) => [x, -z, y]);
  const ball = part(shape, 64, 64, ({ position: [x, y], normal, v }) => {
    // The coordinates are projected from the front, and past the iris they unroll, so that the sides are not smeared.
    const angle = Math.min(v * Math.PI, 3);
    const unrolled = angle < 0.6 ? 1 : Math.min(0.565 + (angle - 0.6) * 0.82, REACH * 0.99) / Math.sin(angle);
    const scale = (0.5 * unrolled) / REACH;
    return { uv: [0.5 + x * scale, 0.5 - y * scale], tangent: [Math.abs(normal[2]) + 1e-3, 0, -normal[0], 1] };
  });
  return {
    mesh: joined([ball]),
    textures: {
      ...photoStudio({ window: 0.21, strips: 0.25 }),
      iris: paint(256, irisAt),
      sclera: paint(448, scleraAt),
      tears: paintNormals(128, (uv) => f32(fractalNoise(vec2(uv * 30), { octaves: 2 }) * 0.0014)),
    },
  };
}
