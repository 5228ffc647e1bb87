import { tabulate, texture2d, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { eye } from '../index.js';

const iris = texture2d('iris', { colorSpace: 'linear' });
const [plain, painted] = [linear(eye()), linear(eye({ iris }))];

/** Red and green are the place that was read, and blue shows what the cornea mirrors. */
const textures = { iris: tabulate({ width: 64 }, ({ uv }) => vec4(uv, 0, 1)) };
const EVEN = { lightColor: 0, ambientColor: 1 };

/** The pixel at `place` on the cornea, in radii of the iris. */
function colorAt(shader, [x, y], { values, frame, attributes, ...options } = {}) {
  const mesh = patch({ uv: [0.5 + x * 0.24, 0.5 + y * 0.24], ...attributes });
  return colorOf(shader, {
    mesh,
    textures: shader === plain ? {} : textures,
    frame: { ...EVEN, ...frame },
    params: { eye: values },
    ...options,
  });
}

/** The place on the `iris` texture that shows there, from -1 to 1. */
function seenAt(place, { values, shader = painted, ...options } = {}) {
  const [u, v, mirrored] = colorAt(shader, place, { values: { pupilSize: 0, paintedPupil: 0, ...values }, ...options });
  return [u, v].map((value) => (2 * (value - mirrored)) / (1 - mirrored) - 1);
}

// The top of this cornea is a third above its rim, and so a half above the iris.
const HALF_DEEP = { corneaBulge: 0.6, irisDepth: 1 / 6 };

test("at 45 degrees the iris shifts by its depth times the tangent of Snell's angle", () => {
  const shifted = (cameraPosition, values) =>
    seenAt([0, 0], { values: { ...HALF_DEEP, ...values }, frame: { cameraPosition } });
  // The sine is 0.7071 / 1.376, so the tangent is 0.59903.
  expect(shifted([1, 0, 1])).toEqual(near([-0.2995, 0], 3));
  expect(shifted([0, 1, 1])).toEqual(near([0, 0.2995], 3));
  expect(shifted([1, 0, 1], { ior: 1 })).toEqual(near([-0.5, 0], 3));
});

test('from the front the cornea magnifies the iris', () => {
  // The slope is 17.458° and the ray turns in by 4.865°, over a depth of 0.25657 + 1/6.
  expect(seenAt([0.5, 0], { values: HALF_DEEP })).toEqual(near([0.464, 0], 3));
});

test('a mirrored copy has its parallax the other way on the texture', () => {
  const options = { values: HALF_DEEP, frame: { cameraPosition: [1, 1, 1.5] } };
  const [x, y] = seenAt([0, 0], options);
  expect(x).toBeLessThan(-0.1);
  expect(seenAt([0, 0], { ...options, attributes: { tangent: [-1, 0, 0, -1] } })).toEqual(near([-x, y], 3));
});

test('it looks where its joint turns it', () => {
  const half = Math.SQRT1_2;
  const joints = [[half, 0, half, 0, 0, 1, 0, 0, -half, 0, half, 0, 0, 0, 0, 1]];
  const shader = linear(eye({ iris }), [], {}, { options: [['skinning']] });
  const attributes = { joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] };
  expect(seenAt([0, 0], { shader, values: HALF_DEEP, attributes, uniforms: { Skin: { joints } } })).toEqual(
    near([-0.2995, 0], 3),
  );
});

const FLAT = { corneaBulge: 0, ior: 1 };

test('the painted iris is stretched between the pupil and the limbus', () => {
  const values = { ...FLAT, paintedPupil: 0.2, pupilSize: 0.6 };
  expect(seenAt([0.7, 0], { values })).toEqual(near([0.4, 0], 3));
  expect(colorAt(painted, [0.55, 0], { values })).toEqual([0, 0, 0]);
});

test('from the pupil outwards come the iris, the limbus and the white', () => {
  const values = { ...FLAT, irisColor: '#f00', limbusColor: '#0f0', color: '#00f', limbusWidth: 0.2 };
  const colors = [0.3, 0.5, 0.9, 1, 1.1].map((x) => colorAt(plain, [x, 0], { values }));
  expect(colors).toEqual(
    [
      [0, 0, 0],
      [1, 0, 0],
      [0.5, 0.5, 0],
      [0, 0.5, 0.5],
      [0, 0, 1],
    ].map((color) => near(color)),
  );
  expect(colorAt(plain, [0, 0], { values: { ...values, forward: [0, 0, -1] } })).toEqual(near([0, 0, 1]));
});

test('the highlight lies where the cornea mirrors the light, although the mesh is flat', () => {
  // The cornea mirrors (0.376 / 2.376)² of the light, and the peak of the lobe is 1 / (4 alpha²).
  const values = { roughness: 0.2, irisColor: '#000', corneaBulge: 0.6 };
  const lit = (place, lightDirection) =>
    colorAt(plain, place, { values, frame: { lightColor: Math.PI, ambientColor: 0, lightDirection } })[0];
  expect(lit([0, 0], [0, 0, 1])).toBeCloseTo(0.025043 * 156.25, 2);
  const mirrored = [0.6 * Math.sqrt(0.91), 0, 0.82];
  expect([lit([0.5, 0], mirrored) > 3.9, lit([0, 0], mirrored) < 0.01]).toEqual([true, true]);
});

test('the side of the iris away from the light is the brighter', () => {
  const frame = { lightColor: Math.PI, ambientColor: 0, lightDirection: unit([1, 0, 0.5]) };
  const sides = (caustic) =>
    [0.7, -0.7].map((x) => colorAt(plain, [x, 0], { frame, values: { ...FLAT, irisColor: '#fff', caustic } })[0]);
  // The cosines are 0.4472 when flat, and (0.5 ∓ 0.7) / 1.3647 in the bowl.
  expect(sides(0)).toEqual(near([0.5578, 0.5578], 3));
  expect(sides(1)).toEqual(near([0.0828, 0.9034], 3));
});

test.each([
  ['a grazing view', { frame: { cameraPosition: [1, 0, 0], lightDirection: [-1, 0, 0], lightColor: 1 } }],
  ['a view from behind', { frame: { cameraPosition: [0, 0, -1] } }],
  ['no normal or tangent', { attributes: { normal: [0, 0, 0], tangent: [0, 0, 0, 0] } }],
  ['no gaze', { values: { forward: [0, 0, 0] } }],
  ['the ends of its ranges', { values: { corneaBulge: 0.95, ior: 1, pupilSize: 0.9, roughness: 0, irisDepth: 0 } }],
])('it is finite with %s', (_, options) => {
  expect([0, 1, 2].flatMap((x) => colorAt(painted, [x, 0], options)).every(Number.isFinite)).toBe(true);
});

test('its options are checked', () => {
  expect(() => eye({ pupil: iris })).toThrow('pupil');
  expect(() => eye({ iris: texture2d('iris') })).toThrow('colorSpace');
});
