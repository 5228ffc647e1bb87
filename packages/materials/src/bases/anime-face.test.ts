import { tabulate, texture2d, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, ORTHOGRAPHIC, patch } from '../../../../tests/support/patch.js';
import { variantOf } from '../../../../tests/support/shaders.js';
import { animeFace, toon } from '../index.js';

const shader = linear(animeFace());
const BLACK_SHADOW = { shadowColor: '#000', rimStrength: 0 };
const radians = (degrees) => (degrees * Math.PI) / 180;
const from = (degrees, above = 0) => [
  Math.sin(radians(degrees)) * Math.cos(radians(above)),
  Math.sin(radians(above)),
  Math.cos(radians(degrees)) * Math.cos(radians(above)),
];
const even = (litUntil, drawn = 1) => ({ faceShadow: [litUntil, 0, 0, drawn] });

const lightOf = (lightDirection, textures, { values, frame, on = shader, ...options } = {}) =>
  colorOf(on, {
    frame: { lightDirection, ...frame },
    textures,
    params: { toon: BLACK_SHADOW, animeFace: values },
    ...options,
  })[0];

/** A row of eight pixels, on a map whose red is its `u`. */
function rowOf(lightDirection, values) {
  const textures = { faceShadow: tabulate({ width: 8 }, ({ uv }) => vec4(uv.x, 0, 0, 1)) };
  const at = drawPatch(shader, {
    width: 8,
    frame: { lightDirection },
    textures,
    params: { toon: BLACK_SHADOW, animeFace: values },
  });
  return Array.from({ length: 8 }, (_, column) => (at(column, 4)[0] > 0.5 ? '#' : '.')).join('');
}

test('the shadow crosses the face as the light goes round, at any height, and mirrors for the other side', () => {
  expect([0, 45, 90, 135, 180].map((degrees) => rowOf(from(degrees)))).toEqual([
    '########',
    '..######',
    '....####',
    '......##',
    '........',
  ]);
  expect([from(45, 70), from(-45), from(-135, -30)].map((light) => rowOf(light))).toEqual([
    '..######',
    '######..',
    '##......',
  ]);
});

test('the axes and the middle can be others', () => {
  expect(rowOf(from(-45), { side: [-1, 0, 0] })).toBe('..######');
  expect(rowOf(from(90), { forward: [0, 1, 0] })).toBe('....####');
  expect(rowOf([Math.SQRT1_2, Math.SQRT1_2, 0], { forward: [0, 0.1, 0] })).toBe('..######');
  // Mirrored about 0.375, the third pixel reads 0.4375 and the fourth 0.3125.
  expect(rowOf(from(-67.5), { middle: 0.375 }).slice(0, 6)).toBe('###...');
});

test('the ends of the map are lit from straight ahead and dark from straight behind, however soft it is', () => {
  const values = { softness: 0.5 };
  expect([lightOf(from(0), even(0), { values }), lightOf(from(180), even(1), { values })]).toEqual(near([1, 0]));
  expect([0.5, 0.625].map((litUntil) => lightOf(from(90), even(litUntil), { values }))).toEqual(near([0.5, 0.75], 3));
});

const [sin, cos] = [Math.sin(radians(60)), Math.cos(radians(60))];
const TURNED = [cos, 0, -sin, 0, 0, 1, 0, 0, sin, 0, cos, 0, 0, 0, 0, 1];

test.each([
  ['model', { Draw: { model: TURNED } }],
  ['joint', { Skin: { joints: [TURNED] } }],
  ['instance', { Instances: { transforms: [TURNED] } }],
])('it follows a head that its %s turns by 60 degrees', (_, uniforms) => {
  const on = linear(animeFace(), [], {}, { options: [['skinning', 'instancing']] });
  const mesh = patch({ joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] });
  const lights = [10, 20, 100, 110].map((degrees) => lightOf(from(degrees), even(0.25), { on, mesh, uniforms }));
  expect(lights).toEqual(near([0, 1, 1, 0]));
});

test('it is `toon` where the alpha is 0, and until the map has an image', () => {
  for (const lightDirection of [from(20), from(90), from(150)]) {
    const options = { frame: { lightDirection, ambientColor: 0.1 } };
    const expected = near(colorOf(linear(toon()), options));
    expect([colorOf(shader, options), colorOf(shader, { ...options, textures: even(0, 0) })]).toEqual([
      expected,
      expected,
    ]);
  }
});

test('`castShadow` keeps cast shadows off the drawn part alone', () => {
  const on = linear(animeFace(), [], { shadows: true });
  const shaded = (castShadow, drawn) =>
    lightOf(
      from(0),
      { ...even(1, drawn), shadowMap: [0, 0, 0, 0] },
      { on, values: { castShadow }, frame: { shadowMatrix: ORTHOGRAPHIC } },
    );
  expect([shaded(1, 1), shaded(0, 1), shaded(0, 0)]).toEqual(near([0, 1, 0]));
});

test('a light straight above counts as in front, and axes of length zero are finite', () => {
  expect(lightOf([0, 1, 0], even(0.1))).toBeCloseTo(1);
  expect(lightOf(from(90), even(0.1), { values: { forward: [0, 0, 0], side: [0, 0, 0], softness: 0 } })).toBeCloseTo(1);
});

test('it takes two samples for any number of lights', () => {
  expect(variantOf(linear(animeFace(), [], { pointLights: true })).samples).toEqual({ min: 2, max: 2 });
});

test('its options are checked', () => {
  expect(() => animeFace({ shadowfield: texture2d('map') })).toThrow('`animeFace`');
  expect(() => animeFace({ shadowField: texture2d('map', { colorSpace: 'srgb' }) })).toThrow('`shadowField`');
});
