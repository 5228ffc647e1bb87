import { base, evaluateEffect, texture2d, vec3 } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { variantOf } from '../../../../tests/support/shaders.js';
import { clearCoat, pbr } from '../index.js';

/** It answers a half to each light, and a quarter to the light from all around. */
const plain = base('plain', { surface: () => ({}), direct: () => vec3(0.5), ambient: () => vec3(0.25) });
const coated = linear(plain, [clearCoat()]);
const params = { clearCoat: { roughness: 0.5 } };
const grey = (value) => near([value, value, value]);
const dot = (a, b) => a.reduce((sum, component, index) => sum + component * b[index], 0);

/** The formulas of KHR_materials_clearcoat and of glTF's appendix B, for a light of π on `plain`. */
function specified(view, light, normal = [0, 0, 1], strength = 1, roughness = 0.5) {
  const alpha2 = roughness ** 4;
  const [nDotV, nDotL, nDotH] = [view, light, unit(view.map((x, axis) => x + light[axis]))].map((v) => dot(normal, v));
  const distribution = alpha2 / (Math.PI * (nDotH ** 2 * (alpha2 - 1) + 1) ** 2);
  const masking = (cosine) => Math.sqrt(alpha2 + (1 - alpha2) * cosine ** 2);
  const visibility = 0.5 / (nDotL * masking(nDotV) + nDotV * masking(nDotL));
  const share = strength * (0.04 + 0.96 * (1 - nDotV) ** 5);
  return 0.75 * (1 - share) + share * distribution * visibility * Math.PI * nDotL;
}

test('head on, 4% of the light is a highlight of 1 / (4 alpha²), which is 4', () => {
  expect(colorOf(coated, { params })).toEqual(grey(0.96 * 0.75 + 0.04 * 4));
});

test.each([
  [
    [1, 0, 0.3],
    [-1, 0.2, 0.4],
  ],
  [
    [0, 1, 1],
    [0.3, 0, 1],
  ],
])('seen from %j and lit from %j, it is what the extension specifies', (...directions) => {
  const [cameraPosition, lightDirection] = directions.map(unit);
  expect(colorOf(coated, { params, frame: { cameraPosition, lightDirection } })).toEqual(
    grey(specified(cameraPosition, lightDirection)),
  );
});

test('at 60 degrees it mirrors 7% of the light from all around, and hides as much emission', () => {
  const view = [Math.sqrt(0.75), 0, 0.5];
  const frame = { cameraPosition: view, lightColor: 0, ambientColor: 2 };
  expect(colorOf(coated, { frame })).toEqual(grey(0.93 * 0.75 + 0.07 * 2));
  const { surface } = evaluateEffect(clearCoat(), { geometry: { view }, surface: { emissive: [1, 1, 1] } });
  expect(surface.emissive).toEqual(grey(0.93));
});

test('each point light has a highlight too, and no light reads a map again', () => {
  const shader = linear(plain, [clearCoat({ normal: texture2d('peel') })], { pointLights: true });
  const pointLights = [{ position: [0, 0, 1], inverseRange: 0, color: Math.PI }];
  expect(colorOf(shader, { params, frame: { pointLightCount: 1, pointLights } })).toEqual(grey(0.96 * 1.25 + 0.04 * 8));
  expect(variantOf(shader).samples.max).toBe(1);
});

test("its maps have glTF's channels, and its mask multiplies its strength", () => {
  const map = texture2d('map');
  const shader = linear(plain, [clearCoat({ strength: map, roughness: map, normal: texture2d('peel'), mask: 'wet' })]);
  const textures = { map: [0.5, 0.6, 0, 0], peel: [0.8, 0.5, 0.9, 1], masks0: [0.5, 0, 0, 0] };
  expect(colorOf(shader, { textures })).toEqual(grey(specified([0, 0, 1], [0, 0, 1], [0.6, 0, 0.8], 0.25, 0.6)));
});

test('a second coat covers the first', () => {
  const twice = linear(plain, [clearCoat(), clearCoat({ name: 'wax' })]);
  const values = { ...params, wax: { roughness: 1, strength: 0.5 } };
  expect(colorOf(twice, { params: values })).toEqual(grey(0.98 * 0.88 + 0.02 * 0.25));
});

test("it is smooth over the base's bumps", () => {
  const bumpy = base('bumpy', { surface: () => ({ normal: vec3(0.6, 0, 0.8) }) });
  expect(colorOf(linear(bumpy, [clearCoat()]), { params })).toEqual(grey(0.16));
});

test.each([{ enabled: false }, { strength: 0 }])('with %j the base is as it was', (values) => {
  const frame = { lightDirection: unit([1, 0, 1]), ambientColor: 0.3 };
  expect(colorOf(linear(pbr(), [clearCoat()]), { frame, params: { clearCoat: values } })).toEqual(
    near(colorOf(linear(pbr()), { frame }), 6),
  );
});

test.each([
  ['a grazing view', { cameraPosition: [1, 0, 0], lightDirection: [-1, 0, 0] }, {}],
  ['a light behind', { lightDirection: [0, 0, -1] }, {}],
  ['no normal', {}, { normal: [0, 0, 0], tangent: [0, 0, 0, 0] }],
])('a mirror finish is finite with %s', (_, frame, attributes) => {
  const options = { frame, mesh: patch(attributes), params: { clearCoat: { roughness: 0 } } };
  expect(colorOf(linear(pbr(), [clearCoat({ normal: texture2d('peel') })]), options).every(Number.isFinite)).toBe(true);
});

test('its options are checked', () => {
  expect(() => clearCoat({ roughnes: texture2d('map') })).toThrow('roughnes');
  expect(() => clearCoat({ roughness: 0.2 })).toThrow('`roughness`');
  expect(() => clearCoat({ normal: texture2d('map', { colorSpace: 'srgb' }) })).toThrow('`normal`');
});
