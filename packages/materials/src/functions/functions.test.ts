import { evaluate, tabulate, vec2, vec3, vec4 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { near } from '../../../../tests/support/patch.js';
import * as library from '../index.js';

const { blend, toneMap } = library;

describe('colour spaces', () => {
  test.each([
    ['linearToSrgb', { color: [0.001, 0.21586, 1] }, [0.01292, 128 / 255, 1]],
    ['srgbToLinear', { color: [0.01292, 128 / 255, 1] }, [0.001, 0.21586, 1]],
    ['rgbToHsv', { color: [0.5, 0.1, 0.3] }, [11 / 12, 0.8, 0.5]],
    ['rgbToOklab', { color: [1, 1, 1] }, [1, 0, 0]],
    ['rgbToOklab', { color: [1, 0, 0] }, [0.62796, 0.22486, 0.12585]],
  ])('%s of %j', (name, args, expected) => {
    expect(evaluate(library[name], args)).toEqual(near(expected));
  });

  test('each conversion undoes its partner', () => {
    const levels = [0, 0.002, 0.3, 1];
    for (const rgb of levels.flatMap((r) => levels.flatMap((g) => levels.map((b) => [r, g, b])))) {
      const color = () => vec3(...rgb);
      expect(evaluate(() => library.hsvToRgb({ hsv: library.rgbToHsv({ color: color() }) }))).toEqual(near(rgb, 5));
      expect(evaluate(() => library.oklabToRgb({ lab: library.rgbToOklab({ color: color() }) }))).toEqual(near(rgb, 5));
      expect(evaluate(() => library.srgbToLinear({ color: library.linearToSrgb({ color: color() }) }))).toEqual(
        near(rgb, 5),
      );
    }
  });
});

/** For (below, above) of (0.2, 0.75), (0.64, 0.25) and (0.64, 1), worked out from the definitions. */
const BLENDED = {
  normal: [0.75, 0.25, 1],
  multiply: [0.15, 0.16, 0.64],
  screen: [0.8, 0.73, 1],
  overlay: [0.3, 0.46, 1],
  hardLight: [0.6, 0.32, 1],
  softLight: [0.324, 0.5248, 0.8],
  darken: [0.2, 0.25, 0.64],
  lighten: [0.75, 0.64, 1],
  colorDodge: [0.8, 0.64 / 0.75, 1],
  colorBurn: [0, 0, 0.64],
  difference: [0.55, 0.39, 0.36],
  exclusion: [0.65, 0.57, 0.36],
  add: [0.95, 0.89, 1.64],
  subtract: [0, 0.39, 0],
};

test.each(Object.keys(blend))('the blend mode %s', (mode) => {
  expect(evaluate(() => blend[mode](vec3(0.2, 0.64, 0.64), vec3(0.75, 0.25, 1)))).toEqual(near(BLENDED[mode]));
});

describe('tone mapping', () => {
  const mapped = (name, ...color) => evaluate(() => toneMap[name](vec3(...color)));

  test.each(Object.keys(toneMap))('%s rises from black and never passes white', (name) => {
    const greys = [-1, 0, 0.01, 0.05, 0.1, 0.5, 0.8, 0.81, 1, 4, 60_000].map((light) => mapped(name, light)[0]);
    expect(greys).toEqual(greys.toSorted((a, b) => a - b));
    expect([greys[0], greys.at(-1)]).toEqual(near([0, 1], 3));
  });

  test('each has its known values', () => {
    expect([mapped('reinhard', 3)[0], mapped('uncharted2', 5.6)[0], mapped('aces', 1)[0]]).toEqual(
      near([0.75, 1, 2.54 / 3.16]),
    );
    expect(mapped('neutral', 0.74, 0.34, 0.14)).toEqual(near([0.7, 0.3, 0.1]));
    expect(mapped('neutral', 1.04, 1.04, 1.04)).toEqual(near([0.88, 0.88, 0.88]));
  });
});

describe.each(['valueNoise', 'gradientNoise', 'cellNoise', 'fractalNoise'])('%s', (name) => {
  const valuesOf = (pointAt, options) =>
    tabulate({ width: 64 }, ({ uv }) => vec4(library[name](pointAt(uv), options))).data.filter(
      (_, index) => index % 4 === 0,
    );
  const largestChange = (a, b) => a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0);
  const spread = (uv) => uv.mul(37.3).sub(20);

  test('varies within 0 to 1, and has no jumps', () => {
    const values = valuesOf(spread);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    expect([least >= 0, most <= 1, most - least > 0.3]).toEqual([true, true, true]);
    expect(
      largestChange(
        values,
        valuesOf((uv) => spread(uv).add(0.01)),
      ),
    ).toBeLessThan(0.05);
  });

  test('repeats only when it has a period', () => {
    const change = (options) =>
      largestChange(
        valuesOf(spread, options),
        valuesOf((uv) => spread(uv).add(vec2(-5, 3)), options),
      );
    expect(change({ period: [5, 3] })).toBeLessThan(1e-3);
    expect(change({})).toBeGreaterThan(0.2);
  });
});
