import { material, texture2d } from 'mordant';
import { analyse } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { codeOf, variantOf } from '../../../tests/support/shaders.js';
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
