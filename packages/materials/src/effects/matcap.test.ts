import { evaluateEffect, tabulate, texture2d, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, linear, near, patch } from '../../../../tests/support/patch.js';
import { matcap, unlit } from '../index.js';

/** Red and green are the place that was read. */
const textures = { matcap: tabulate({ width: 256 }, ({ uv }) => vec4(uv, 0.5, 1)) };
const shader = linear(unlit(), [matcap()]);
const placeOf = (normal, frame, uniforms) =>
  colorOf(shader, { mesh: patch({ normal }), frame, uniforms, textures }).slice(0, 2);

test('a normal to the right reads the right of the picture, and one upwards reads its top', () => {
  expect(placeOf([0, 0, 1])).toEqual(near([0.5, 0.5]));
  expect(placeOf([0.6, 0, 0.8])).toEqual(near([0.797, 0.5]));
  expect(placeOf([0, 0.6, 0.8])).toEqual(near([0.5, 0.203]));
});

test('the picture rolls with the camera', () => {
  // The camera's up is the world's -X, so its right is +Y.
  const viewMatrix = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, -4, 1];
  expect(placeOf([0, 0.6, 0.8], {}, { Camera: { viewMatrix } })).toEqual(near([0.797, 0.5]));
  expect(placeOf([-0.6, 0, 0.8], {}, { Camera: { viewMatrix } })).toEqual(near([0.5, 0.203]));
});

test("a surface that faces the camera reads the middle, also away from the screen's middle", () => {
  expect(placeOf([0.6, 0, 0.8], { cameraPosition: [3, 0, 4] })).toEqual(near([0.5, 0.5]));
});

test("a view along the camera's up is finite", () => {
  expect(placeOf([0, 0, 1], { cameraPosition: [0, 4, 0] }).every(Number.isFinite)).toBe(true);
});

const blended = (options, inputs) =>
  evaluateEffect(matcap(options), { lit: [0.2, 0.2, 0.2], textures: { matcap: [0.25, 0, 0, 1] }, ...inputs }).lit[0];

test.each([
  ['multiply', 0.1],
  ['add', 0.7],
  ['normal', 0.5],
])('%s with a texel of a half gives %s, as far as the opacity and the mask let it', (blend, expected) => {
  const inputs = { params: { intensity: 2, opacity: 0.5 }, masks: { metal: 0.5 } };
  expect(blended({ blend }, { params: { intensity: 2 } })).toBeCloseTo(expected, 5);
  expect(blended({ blend, mask: 'metal' }, inputs)).toBeCloseTo(0.15 + expected / 4, 5);
  expect(blended({ blend }, { params: { enabled: false } })).toBeCloseTo(0.2, 5);
});

test.each(['multiply', 'add'])('%s changes nothing until the texture has an image', (blend) => {
  expect(blended({ blend }, { textures: {} })).toBeCloseTo(0.2, 5);
});

test('its options are checked', () => {
  expect(() => matcap({ blend: 'screen' })).toThrow('`blend`');
  expect(() => matcap({ texture: texture2d('ball') })).toThrow('colorSpace');
});
