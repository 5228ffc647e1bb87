import { evaluateEffect } from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { linear, near, ORTHOGRAPHIC, patch } from '../../../../tests/support/patch.js';
import { dissolve, toon, unlit } from '../index.js';

const SIDE = 48;

function pictureOf(shader, values, { uniforms, ...options } = {}) {
  const Frame = { viewProjection: ORTHOGRAPHIC };
  const params = values && { dissolve: values };
  return render(shader, { width: SIDE, mesh: patch(), params, uniforms: { Frame, ...uniforms }, ...options }).pixels;
}

const coverageOf = (pixels) => pixels.filter((_, index) => index % 4 === 3);
const goneOf = (pixels) => coverageOf(pixels).filter((alpha) => alpha === 0).length / SIDE ** 2;
const shader = linear(unlit(), [dissolve()]);

test.each([
  {},
  { edgeWidth: 0 },
  { edgeWidth: 1 },
  { sweep: 1, sweepStart: [0, 0.3, 0], sweepEnd: [0, -0.3, 0] },
  { sweep: 1, sweepStart: [0, 0.3, 0], sweepEnd: [0, -0.3, 0], edgeWidth: 0 },
  { sweep: 0.5, sweepEnd: [0, 1, 0], scale: 0 },
])('with %j it changes nothing at 0, and leaves nothing at 1', (values) => {
  const whole = pictureOf(linear(unlit()));
  expect(pictureOf(shader, { ...values, amount: 0 })).toEqual(whole);
  expect(pictureOf(shader, { ...values, amount: 1e-6 })).toEqual(whole);
  expect(pictureOf(shader, { ...values, amount: 1, enabled: false })).toEqual(whole);
  expect(goneOf(pictureOf(shader, { ...values, amount: 1 }))).toBe(1);
});

test.each([1, 2, 4])('with %s octaves, the amount is about the share that has gone', (octaves) => {
  const mesh = patch({ half: 1 });
  mesh.attributes.position = mesh.attributes.position.map((value, index, all) =>
    index % 3 === 2 ? all[index - 1] * 0.7 : value,
  );
  for (const amount of [0.1, 0.3, 0.5, 0.9]) {
    const gone = goneOf(
      pictureOf(linear(unlit(), [dissolve({ octaves })]), { amount, scale: 31, edgeWidth: 0 }, { mesh }),
    );
    expect(Math.abs(gone - amount)).toBeLessThan(0.04);
  }
});

test('the edge chars and glows, most at the front', () => {
  // The front is at 0.6 - 0.25 × 0.4, which is half way down, and the edge ends a quarter further on.
  const params = { amount: 0.6, edgeWidth: 0.25, sweep: 1, edgeColor: '#ff0000', edgeIntensity: 8 };
  const at = (y) => evaluateEffect(dissolve(), { params, geometry: { objectPosition: [0, y, 0] } })?.surface;
  expect(at(0.01)).toBeUndefined();
  expect([-0.25, -0.375, -0.6].map((y) => at(y).emissive[0])).toEqual(near([1, 0.125, 0], 2));
  expect([-0.25, -0.375, -0.6].map((y) => at(y).albedo[0])).toEqual(near([0, 0.5, 1], 2));
});

test('the holes move with the skin and the model', () => {
  const skinned = linear(unlit(), [dissolve()], {}, { options: [['skinning']] });
  const mesh = patch({ joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] });
  const draw = (uniforms) => coverageOf(pictureOf(skinned, { amount: 0.5, scale: 4.3 }, { mesh, uniforms }));
  const halfTurn = [-1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
  const rest = draw({});
  expect(rest).not.toEqual(rest.toReversed());
  expect(draw({ Skin: { joints: [halfTurn] } })).toEqual(rest.toReversed());
  expect(draw({ Draw: { model: halfTurn } })).toEqual(rest.toReversed());
});

test('the outline has the same holes', () => {
  const outlined = linear(toon(), [dissolve()]);
  const holes = coverageOf(pictureOf(shader, { amount: 0.5 }));
  expect(
    coverageOf(pictureOf(outlined, { amount: 0.5 }, { passes: ['outline'], mesh: patch({ back: true }) })),
  ).toEqual(holes);
});

test('light falls through the holes of an opaque caster', () => {
  // The roof is nearer than the camera sees, so the picture is of the floor, which its mask keeps whole.
  const caster = linear(toon({ castsShadow: true, outline: 'none' }), [dissolve({ mask: 'roof' })], { shadows: true });
  const [floor, roof] = [patch(), patch()].map(({ attributes }) => attributes);
  roof.position = roof.position.map((value, index) => (index % 3 === 2 ? 1.2 : value));
  floor.uv = floor.uv.map(() => 0.25);
  roof.uv = roof.uv.map(() => 0.75);
  const attributes = Object.fromEntries(Object.keys(floor).map((name) => [name, [...floor[name], ...roof[name]]]));
  const textures = { masks0: { width: 2, height: 1, data: [0, 0, 0, 0, 1, 0, 0, 0] } };
  const Frame = { viewProjection: ORTHOGRAPHIC, lightDirection: [0, 0, 1], lightColor: Math.PI, ambientColor: 0 };
  function litShare(amount) {
    const params = {
      toon: { shadowColor: '#000', rimStrength: 0, bands: 2 },
      dissolve: { amount, sweep: 1, edgeWidth: 0 },
    };
    const pixels = pictureOf(caster, undefined, {
      mesh: { vertexCount: 12, attributes },
      textures,
      params,
      uniforms: { Frame },
    });
    return pixels.filter((value, index) => index % 4 === 0 && value > 0.5).length / SIDE ** 2;
  }
  expect([0, 0.25, 1].map(litShare)).toEqual([0, 0.25, 1]);
});

test('its options are checked', () => {
  expect(() => dissolve({ octaves: 9 })).toThrow('`octaves`');
  expect(() => dissolve({ amount: 0.5 })).toThrow('amount');
});
