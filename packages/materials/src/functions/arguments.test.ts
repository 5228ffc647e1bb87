import { evaluate, f32, i32, vec2, vec3, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import * as library from '../index.js';

const { blend, toneMap } = library;
const STOPS = { count: i32(1), at: () => vec3(0) };
const UP = vec3(0, 0, 1);

/** Each function, the argument that is given a `vec4`, and the call. */
const CALLS = [
  ...Object.keys(library)
    .filter((name) => /Noise/.test(name))
    .map((name) => [name, 'point', library[name]]),
  ...['luminance', 'largestChannel', 'shiftHue', 'dyeColor', 'shiftColor'].map((name) => [
    name,
    'color',
    library[name],
  ]),
  ...['safeNormalize', 'directionOf'].map((name) => [name, 'vector', library[name]]),
  ...Object.entries(toneMap).map(([name, curve]) => [name, 'color', curve]),
  ...Object.entries(blend).map(([name, mode]) => [name, 'above', (wrong) => mode(vec3(0), wrong)]),
  ['colorRamp', 'position', (wrong) => library.colorRamp(STOPS, wrong)],
  ['dyeCurve', 'brightness', (wrong) => library.dyeCurve(wrong, {})],
  ['splitColors', 'amount', (wrong) => library.splitColors({}, vec2(0), wrong)],
  ['reorientNormal', 'base', (wrong) => library.reorientNormal(UP, wrong, UP)],
  ['bendNormal', 'texel', (wrong) => library.bendNormal({}, wrong, f32(1), {})],
  ['derivedFrame', 'down', (wrong) => library.derivedFrame({}, vec2(0), wrong)],
];

test.each(CALLS)('%s names its `%s` when a formula has the wrong size', (_, argument, call) => {
  expect(() => evaluate(() => call(vec4(1) * 2))).toThrow(new RegExp(`\`${argument}\` must be .*, but is vec4<f32>`));
});
