import { material, texture2d } from 'mordant';
import { analyse, render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { costumeScene } from '../../../tests/support/costume.js';
import { codeOf, variantOf } from '../../../tests/support/shaders.js';
import { toImages } from '../../../tools/conformance/cpu.js';
import { commercialMaster, pbr } from './index.js';

test('it takes five samples from five textures, with all masks in two', () => {
  const { ok, shaders } = analyse(commercialMaster());
  expect(ok).toBe(true);
  expect(shaders[0].variants).toMatchObject([{ materialTextures: 5, samples: { min: 5, max: 5 } }]);
  expect(shaders[0].masks.map(({ name, texture, channel }) => `${name} ${texture}.${channel}`)).toEqual([
    'dye0 masks0.r',
    'dye1 masks0.g',
    'dye2 masks0.b',
    'dye3 masks0.a',
    'dye4 masks1.r',
    'dye5 masks1.g',
    'dyeGradient masks1.b',
    'silk masks1.a',
  ]);
});

test('what is left out leaves no code and no binding', async () => {
  const plain = material('plain', { base: pbr({ baseColor: texture2d('baseColor') }) });
  expect(variantOf(plain).samples).toEqual({ min: 1, max: 1 });
  expect(await codeOf(plain, 'glsl-es')).not.toMatch(/sheen|turned|tangent|normalStrength/i);
  expect(
    variantOf(commercialMaster({ tiers: { low: { without: ['dye'] } } })).textures.map(({ name }) => name),
  ).not.toContain('masks0');
});

test.each([
  ['its defaults', {}, {}],
  [
    'steep curves',
    {
      dye: {
        regions: ['#ffffff', '#010203', '#ff0080', '#00ff00', '#000000', '#808080'].map((color) => ({
          color,
          slope: 32,
          gamma: 0.3,
          edgeMin: 0.6,
          edgeMax: 0.6,
        })),
      },
    },
    {},
  ],
  [
    'dark, smooth metal under a bright light',
    { pbr: { color: [0.1, 0.1, 0.1], roughness: 0 }, silk: { roughness: 0, sheen: 4 }, shine: { intensity: 8 } },
    { lightColor: [900, 900, 900], ambientColor: [3, 3, 3] },
  ],
  ['dim light', {}, { lightColor: [0.02, 0.02, 0.02], ambientColor: [0.002, 0.002, 0.002] }],
])('in half precision it stays within 2 steps of 255, with %s', (_, params, lighting) => {
  const { textures, draws } = costumeScene(commercialMaster(), params);
  const options = { width: 96, params: draws[0].params, textures: toImages(textures), uniforms: { Frame: lighting } };
  const [full, half] = [false, true].map((rounds) =>
    render(draws[0].shader, { ...options, half: rounds }).pixels.map((value) => Math.min(value, 1) * 255),
  );
  const largest = full.reduce((most, value, index) => Math.max(most, Math.abs(value - half[index])), 0);
  expect(largest).toBeGreaterThan(0);
  expect(largest).toBeLessThanOrEqual(2);
});
