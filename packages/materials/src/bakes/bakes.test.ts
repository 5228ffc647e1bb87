import { evaluate, material, param, texture2d, vec3 } from 'mordant';
import { analyse, render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { face, liveFace, makeup } from '../../../../examples/makeup.js';
import { bakedMakeup, environmentBakes, gradingTable, liveMakeup, pbr, skinTable, splitSumTable } from '../index.js';

test('baking takes a face from 14 samples to 1, and the bake has the 14 in its own budget', () => {
  const { ok, shaders } = analyse([face, liveFace, makeup]);
  expect([ok, ...shaders.map(({ variants }) => variants[0].samples.max)]).toEqual([true, 1, 14, 14]);
  expect(analyse([face, makeup], { budgets: { '*': { samples: 4 } } }).ok).toBe(true);
  const layers = { blush: {}, brows: {} };
  const tight = bakedMakeup('tight', {
    baseColor: texture2d('skin', { colorSpace: 'linear' }),
    layers,
    budget: { textures: 2 },
  });
  expect(analyse(tight).diagnostics.map(({ code }) => code)).toEqual(['texture-budget']);
});

test('layers are tinted, masked and blended from the bottom up', () => {
  const layers = { paint: { color: [1, 0, 1] }, shade: { blend: 'multiply' }, unset: {} };
  const { data } = bakedMakeup('look', {
    baseColor: texture2d('skin', { colorSpace: 'linear' }),
    layers,
    size: 1,
  }).evaluate({
    params: { shade: { opacity: 0.5 } },
    textures: { skin: [0.5, 0.5, 0.5, 0.25], paint: [1, 1, 0.5, 0.5], shade: [0, 0, 1, 1] },
  });
  expect([...data]).toEqual([0.375, 0.125, 0.5, 0.25]);
});

test.each([
  [Object.fromEntries(Array.from({ length: 14 }, (_, index) => [`layer${index}`, {}])), 'The number of layers'],
  [{ blush: { blend: 'soft' } }, '`blend`'],
])('make-up refuses bad layers', (layers, message) => {
  expect(() => liveMakeup({ layers })).toThrow(message);
});

test('skin is Lambertian where it is flat, and bleeds red past the terminator where it is curved', () => {
  const textures = { skinTable: skinTable.evaluate() };
  const added = (nDotL, curvature) => evaluate(() => skinTable.lookup({ nDotL, curvature }), { textures });
  for (const nDotL of [-0.5, 0, 0.7])
    expect(added(nDotL, 0)).toEqual([0, 0, 0].map((zero) => expect.closeTo(zero, 2.5)));
  const [red, green, blue] = added(-0.05, 0.3);
  expect([red > 0.02, red > 3 * green, green > blue, added(1, 0.3)[0] < 0]).toEqual([true, true, true, true]);

  const draw = (skin, given) =>
    render(material('cheek', { base: pbr({ skin }) }), { width: 16, textures: given }).pixels;
  const plain = draw(false, {});
  const changeOf = (pixels) => Math.max(...pixels.map((value, index) => Math.abs(value - plain[index])));
  // `render` runs a bake that it is not given.
  expect(draw(true, {})).toEqual(draw(true, textures));
  expect(changeOf(draw(true, textures))).toBeGreaterThan(0.01);
});

test('a grading table follows its parameters', () => {
  const { table, apply } = gradingTable('grade', {
    size: 4,
    params: { gain: param.float(1) },
    grade: (color, { gain }) => color.gbr.mul(gain),
  });
  const textures = { grade: table.evaluate({ params: { gain: 0.5 } }) };
  expect(evaluate(() => apply(vec3(0.01, 0.4, 1)), { textures })).toEqual(
    [0.2, 0.5, 0.005].map((channel) => expect.closeTo(channel, 5)),
  );
});

test("the library's bakes raise no lint, and only a report with costs tries a table", () => {
  const { diffuse, specular } = environmentBakes((direction) => direction.add(1));
  const { ok, warnings, shaders } = analyse([diffuse, specular, skinTable, splitSumTable, makeup, liveFace], {
    lint: true,
  });
  expect([ok, warnings, shaders.filter(({ bake }) => bake?.table)]).toEqual([true, [], []]);
  const { bytes, table } = analyse(skinTable, { costs: true }).shaders[0].bake;
  expect(bytes).toBe(65 * 32 * 8);
  expect(table.largestError).toBeLessThan(1 / 255);
  expect(table.meanError).toBeLessThan(table.largestError);
  expect(table.arithmeticSaved).toBeGreaterThan(1000);
});
