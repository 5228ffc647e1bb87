import { material, texture2d } from 'mordant';
import { analyse, render } from 'mordant/compiler';
import { pack } from 'mordant/runtime';
import { expect, test } from 'vitest';
import { commercialMaster as example } from '../../../examples/commercial-master.js';
import { costumeScene } from '../../../tests/support/costume.js';
import { bundleOf, codeOf, variantOf } from '../../../tests/support/shaders.js';
import { toImages } from '../../../tools/conformance/cpu.js';
import { commercialMaster, pbr } from './index.js';

test('its three tiers keep to Texture-8 on their engines, and Shine is proved in each', () => {
  const { ok, shaders, warnings } = analyse(example);
  expect([ok, warnings, shaders[0].combinations]).toEqual([true, [], 32 + 32 + 16]);
  const proofs = [{ effect: 'shine', holds: true }];
  expect(shaders[0].variants).toMatchObject([
    { name: 'high', materialTextures: 7, samples: { max: 15 }, proofs },
    { name: 'medium', materialTextures: 7, samples: { max: 14 }, proofs },
    { name: 'low', materialTextures: 6, samples: { max: 6 }, proofs },
  ]);
  expect(analyse(commercialMaster({ dye: { regions: 8 } })).shaders[0].variants[0].materialTextures).toBe(7);
});

test('the low tier has no flowing light and no curve, and one set of values serves all tiers', async () => {
  const { manifest, files } = await bundleOf(example, 'glsl-es');
  expect(files.get('commercialMaster.high.fragment.glsl')).toMatch(/gamma[^]*flow/);
  expect(files.get('commercialMaster.low.fragment.glsl')).not.toMatch(/flow|gamma/i);
  const values = { dye: { regions: [{ gamma: 2 }] }, flow: { intensity: 3 } };
  const sizes = ['high', 'medium', 'low'].map((tier) => pack(manifest, 'commercialMaster', values, tier).byteLength);
  expect(sizes).toEqual(manifest.shaders[0].variants.map(({ packing }) => packing.byteLength));
  expect(sizes[2]).toBeLessThan(sizes[1]);
});

test('what is left out leaves no code and no binding', async () => {
  const plain = material('plain', { base: pbr({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }) });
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
    { pbr: { color: [0.1, 0.1, 0.1], roughness: 0 }, silk: { roughness: 0, sheen: 1 }, shine: { intensity: 8 } },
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
