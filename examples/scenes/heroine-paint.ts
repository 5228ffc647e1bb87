/** The heroine's two textures. Her face is projected from the front, and strips at the sides serve everything else. */

import { abs, clamp, f32, length, max, min, mix, saturate, smoothstep, step, vec2, vec3, vec4 } from 'mordant';
import type { F32, Formula, Vec2, Vec3, Vec4 } from 'mordant';
import { linear } from './modelling.js';
import { inside } from './paint.js';

/** The textures' side, in the model's units. */
const SIDE = 1.5;

export const faceUv = (x: number, y: number): number[] => [0.5 + x / SIDE, 0.5 - y / SIDE];
/** A lock of hair, from one edge to the other and from root to tip. */
export const hairUv = (across: number, along: number): number[] => [0.015 + 0.07 * across, 0.02 + 0.96 * along];
/** White, for the parts that the mesh's colours paint. */
export const [PLAIN_UV, STAGE_UV] = [
  [0.95, 0.25],
  [0.95, 0.75],
];

export const SKIN = 0xffe6d5;

function rgb(hex: number): Vec3 {
  const [red, green, blue] = linear(hex);
  return vec3(red!, green!, blue!);
}

const placeOf = (uv: Vec2): Vec2 => vec2((uv - 0.5) * vec2(SIDE, -SIDE));
const crisp = (distance: Formula<F32>): F32 => inside(f32(distance), 0.004);

/** About the distance from an ellipse's edge. */
const oval = (place: Vec2, x: number, y: number, width: number, height: number): F32 =>
  f32((length((place - vec2(x, y)) / vec2(width, height)) - 1) * Math.min(width, height));

/** A brush stroke along a height that is given for each `x`, which tapers to both ends. */
function stroke(place: Vec2, from: number, to: number, height: Formula<F32>, width: number): F32 {
  const along = ((place.x - from) / (to - from)) * 2 - 1;
  return crisp(abs(place.y - height) - width * (1 - along * along));
}

type Layer = readonly [color: Vec3, coverage: Formula<F32>];

const layered = (ground: Vec3, ...layers: Layer[]): Vec3 =>
  layers.reduce((below, [color, coverage]) => mix(below, color, f32(coverage)), ground);

const INK = rgb(0x38203a);

/** `place` is measured from the eye's middle, with X outwards. The highlights are not mirrored, so they take `side`. */
function irisAt(place: Vec2, side: F32): Vec3 {
  const unmirrored = vec2(place.x * side, place.y);
  return layered(
    mix(rgb(0x4fe0d8), rgb(0x173a78), smoothstep(-0.085, 0.04, place.y)),
    [rgb(0xc8fff0), crisp(max(oval(place, 0, -0.058, 0.05, 0.03), -oval(place, 0, -0.005, 0.058, 0.055))) * 0.8],
    [rgb(0x101a48), crisp(oval(place, 0, 0.004, 0.032, 0.047))],
    [rgb(0x141c4a), crisp(-oval(place, 0, 0, 0.07, 0.095))],
    [vec3(1), crisp(oval(unmirrored, -0.032, 0.036, 0.025, 0.028))],
    [vec3(1), crisp(oval(unmirrored, 0.04, -0.036, 0.011, 0.011))],
  );
}

function eyeLayers(place: Vec2, side: F32): Layer[] {
  const { x, y } = place;
  const across = x / 0.125;
  const upper = 0.08 - across * across * (0.045 + 0.03 * across * across) + across * 0.008;
  const lower = -0.098 + across * across * (0.03 + 0.06 * across * across) + across * 0.006;
  const open = crisp(max(y - upper, lower - y));
  const flick = (from: number, height: number, slope: number): F32 =>
    stroke(place, from, from + 0.075, height + (x - from) * slope, 0.011);
  const centred = vec2(vec2(x + 0.012, y + 0.002) * vec2(0.93, 1));
  return [
    [mix(vec3(1), rgb(0xb8b4dc), crisp(upper - 0.036 - y)), open],
    [irisAt(centred, side), open * crisp(oval(centred, 0, 0, 0.078, 0.103))],
    [
      INK,
      max(stroke(place, -0.128, 0.152, upper + 0.008, 0.023), max(flick(0.09, 0.036, 0.25), flick(0.06, 0.066, 0.55))),
    ],
    [rgb(0x8a4a52), stroke(place, -0.03, 0.095, lower - 0.002, 0.0045)],
    [rgb(0xd08f88), stroke(place, -0.09, 0.06, upper + 0.043, 0.003)],
    [rgb(0x7a4a78), stroke(place, -0.11, 0.13, 0.19 - (x - 0.005) * (x - 0.005) * 1.7, 0.007)],
  ];
}

function faceAt(place: Vec2): Vec3 {
  const half = vec2(abs(place.x), place.y);
  const smile = -0.425 + place.x * place.x * 3.2;
  const mouth = max(place.y - smile, oval(place, 0, -0.415, 0.052, 0.052));
  return layered(
    rgb(SKIN),
    [rgb(0xff9fa0), (1 - smoothstep(-0.05, 0.025, oval(half, 0.3, -0.32, 0.1, 0.05))) * 0.55],
    // The fringe's shadow, which does not move with the light.
    [rgb(0xf0b8b0), crisp(0.085 - place.x * place.x * 0.25 - place.y)],
    ...eyeLayers(vec2((half - vec2(0.24, -0.15)) / 1.1), f32(step(0, place.x) * 2 - 1)),
    [rgb(0xd08a7c), crisp(oval(place, 0, -0.312, 0.006, 0.008))],
    [rgb(0x7a3040), crisp(mouth - 0.003)],
    [mix(rgb(0xc04858), rgb(0xff9898), crisp(oval(place, 0, -0.468, 0.04, 0.028))), crisp(mouth + 0.002)],
  );
}

/** Each lock has one dab of shine, and together the dabs make a ring round the head. */
function hairAt(uv: Vec2): Vec3 {
  const [across, along] = [abs((uv.x - 0.05) / 0.035), uv.y];
  const shine = inside(f32(abs(along - 0.3) - 0.03 * (1 - across * 1.5)), 0.004);
  return layered(mix(rgb(0xf78fb0), rgb(0xffc2b8), smoothstep(0.4, 1, along)), [rgb(0xffeef0), shine]);
}

export const paintAt = (uv: Vec2): Vec4 =>
  vec4(layered(faceAt(placeOf(uv)), [hairAt(uv), step(uv.x, 0.1)], [vec3(1), step(0.9, uv.x)]), 1);

/** For a light that goes round to +X. An artist would draw the shadow for a few angles, and a tool would merge them. */
export function faceShadowAt(uv: Vec2): Vec4 {
  const place = placeOf(uv);
  const { x, y } = place;
  // The edge of the shadow bows round the cheek, and runs in towards the chin.
  const width = 0.52 - smoothstep(0.15, 0.75, -y) * 0.3;
  const bowed = x / width + 0.2 * (1 - smoothstep(0, 0.24, abs(y + 0.29))) * saturate(abs(x) * 4);
  const sweep = 0.46 + clamp(bowed, -1, 1) * 0.36;
  // The nose throws a small wedge of shadow early, and a triangle on the far cheek keeps its light for longer.
  const nose = 0.1 + (max(-x, x * 12) + max((y + 0.305) * 0.36, -0.305 - y)) * 6;
  const cheek = 0.52 - max(max(y + 0.29, abs(x + 0.2) * 0.75 - (y + 0.29) * 0.65 - 0.06), 0) * 9;
  const litUntil = saturate(max(min(sweep, nose), cheek));
  return vec4(vec3(litUntil), step(abs(uv.x - 0.5), 0.4));
}
