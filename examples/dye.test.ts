import { evaluate, evaluateEffect, vec3 } from 'mordant';
import { dye, hsvToRgb, largestChannel } from 'mordant/materials';
import { expect, test } from 'vitest';

test('a `fn` runs on plain numbers, and so does any other helper', () => {
  expect(evaluate(hsvToRgb, { hsv: [0, 0.5, 1] })).toEqual([1, 0.5, 0.5]);
  expect(evaluate(() => largestChannel(vec3(0.25, 0.75, 0.5)))).toBe(0.75);
});

test('white cloth takes the colour of its region', () => {
  const result = evaluateEffect(dye(), {
    params: { regions: [{ color: '#ff0000' }, { color: '#0000ff' }] },
    masks: { dye1: 1, dyeGradient: 1 },
    surface: { albedo: [1, 1, 1] },
  });
  expect(result?.surface.albedo).toEqual([0, 0, 1]);
});
