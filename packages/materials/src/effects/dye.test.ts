import { evaluate, evaluateEffect, f32 } from 'mordant';
import { analyse } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { colorOf, linear, near } from '../../../../tests/support/patch.js';
import { checkDyeCurve, dye, dyeCurve, dyeCurveAt, unlit } from '../index.js';

const encode = (value) => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);
const decode = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

const dyed = (options, albedo, region, { gradient = 1, simple = false } = {}) =>
  evaluateEffect(dye(options), {
    params: { regions: [region] },
    masks: { dye0: 1, dyeGradient: gradient },
    surface: { albedo },
    simple,
  }).surface.albedo;

describe.each(['linear', 'srgb'])('in %s colour', (colorSpace) => {
  test.each(['#c2203c', '#000000', '#ffffff', '#010203', '#808080', '#00ffe0'])(
    'white cloth comes out as %s, in the simple form too',
    (color) => {
      const shader = linear(
        unlit(),
        [dye({ colorSpace, regions: 1 })],
        { output: 'srgb' },
        { tiers: { full: {}, simple: { simplify: ['dye'] } } },
      );
      for (const variant of ['full', 'simple']) {
        const shown = colorOf(shader, {
          variant,
          params: { dye: { regions: [{ color }] } },
          textures: { masks0: [1, 1, 0, 0] },
        });
        expect(
          `#${shown
            .map((value) =>
              Math.round(255 * value)
                .toString(16)
                .padStart(2, '0'),
            )
            .join('')}`,
        ).toBe(color);
      }
    },
  );

  test('cloth outside every mask keeps its colour', () => {
    const { surface } = evaluateEffect(dye({ colorSpace }), {
      params: { regions: [{ color: '#ff0000' }] },
      surface: { albedo: [0.001, 0.2, 1] },
    });
    expect(surface.albedo).toEqual(near([0.001, 0.2, 1], 6));
  });
});

test('on sRGB values it is the same formula, which gives another colour', () => {
  const cloth = [0.6, 0.5, 0.4].map(decode);
  const region = { color: { h: 0.6, s: 0.8, v: 0.9 } };
  const result = dyed({ colorSpace: 'srgb' }, cloth, region).map(encode);
  expect(result).toEqual(near([0.10262, 0.26682, 0.51311]));
  const dark = [0.02, 0.02, 0.02];
  expect(
    255 * Math.abs(encode(dyed({}, dark, region)[2]) - encode(dyed({ colorSpace: 'srgb' }, dark, region)[2])),
  ).toBeGreaterThan(5);
});

test('the simple dye has no curve', () => {
  expect(dyed({}, [0.1, 0.05, 0], { color: '#00ff00', gamma: 3 }, { simple: true })).toEqual(near([0, 0.1, 0]));
});

test('shifting turns the hue, which wraps, and scales the saturation up to full', () => {
  const shifted = (region, albedo = [0.8, 0.4, 0.2]) => dyed({ mode: 'shift' }, albedo, region, { gradient: 0 });
  expect(shifted({})).toEqual(near([0.8, 0.4, 0.2]));
  expect(shifted({ hue: 1 / 3 })).toEqual(near([0.2, 0.8, 0.4]));
  expect(shifted({ hue: -1 / 3 })).toEqual(near([0.4, 0.2, 0.8]));
  expect(shifted({ saturation: 0 })).toEqual(near([0.8, 0.8, 0.8]));
  expect(shifted({ saturation: 4 })).toEqual(near([0.8, 0.8 / 3, 0]));
  expect([shifted({ hue: 0.3 }, [0, 0, 0]), shifted({ hue: 0.3 }, [0.5, 0.5, 0.5])]).toEqual([
    [0, 0, 0],
    [0.5, 0.5, 0.5],
  ]);
  expect(dyed({ mode: 'shift' }, [0.6, 0.3, 0.3], { value: 0.5 })).toEqual(
    near([1, 0.5, 0.5].map((share) => share * 0.5 * 0.6 ** 1.1)),
  );
});

test('two dyes share a material, each with its own masks and parameters, and there can be eight regions', () => {
  const shader = linear(unlit(), [dye({ regions: 8 }), dye({ name: 'trim', regions: 1, mode: 'shift' })]);
  const params = {
    dye: { regions: [{}, {}, {}, {}, {}, {}, {}, { color: '#ff0000' }] },
    trim: { regions: [{ hue: 1 / 3 }] },
  };
  expect(shader.masks.slice(-3).map(({ name }) => name)).toEqual(['dyeGradient', 'trim0', 'trimGradient']);
  expect(colorOf(shader, { params, textures: { masks1: [0, 0, 0, 1], masks2: [1, 1, 0, 0] } })).toEqual(
    near([0, 1, 0]),
  );
});

describe('the check of a curve', () => {
  const BACKWARDS = { gamma: 2.2, midpoint: 0.5, slope: 5, edgeMin: 0.05, edgeMax: 0.2 };

  test('measures the fall, and passes the defaults', () => {
    expect(checkDyeCurve(BACKWARDS)).toEqual({ steps: 18, from: expect.closeTo(0.06, 1), to: expect.closeTo(0.2, 1) });
    expect(checkDyeCurve({})).toBeUndefined();
    expect(checkDyeCurve({ gamma: 4, edgeMin: 0.7, edgeMax: 0.2 }).steps).toBe(151);
  });

  test('looks at the curve that the shader has', () => {
    for (const curve of [BACKWARDS, { ...BACKWARDS, edgeMax: 0 }]) {
      const settings = () => Object.fromEntries(Object.entries(curve).map(([name, value]) => [name, f32(value)]));
      for (const value of [0, 0.04, 0.1, 0.17, 0.6, 1])
        expect(dyeCurveAt(value, curve)).toBeCloseTo(
          evaluate(() => dyeCurve(f32(value), settings())),
          6,
        );
    }
  });

  test('warns of a preset by name, and lets it build', () => {
    const presets = { fine: { dye: { regions: [{}] } }, banded: { dye: { regions: [{}, BACKWARDS] } } };
    expect(analyse(linear(unlit(), [dye()], {}, { presets }))).toMatchObject({
      ok: true,
      warnings: [
        { message: expect.stringMatching(/^Preset `banded` of `test`, at dye.regions\[1\]: .* falls by 18 of 255/) },
      ],
    });
  });
});
