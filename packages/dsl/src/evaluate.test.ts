import { dye, dyeColor, hsvToRgb, shine, silk } from 'mordant/materials';
import { expect, test } from 'vitest';
import { DYE_TABLE } from '../../../tests/support/dye-table.js';
import {
  array,
  arrayOf,
  bool,
  discard,
  effect,
  evaluate,
  evaluateEffect,
  f32,
  fn,
  i32,
  loop,
  mat2,
  mix,
  param,
  struct,
  texture2d,
  textureCube,
  u32,
  uniformBlock,
  variable,
  vec2,
  vec3,
  when,
} from './index.js';

test('arguments and results are plain values of every shape', () => {
  const Shape = struct('Shape', { turn: mat2, corners: arrayOf(vec2, 2), isOn: bool, id: u32 });
  const turned = fn('turned', {
    params: { shape: Shape, which: i32 },
    returns: Shape,
    body: ({ shape, which }) =>
      Shape({
        ...shape,
        corners: array([shape.turn.mul(shape.corners.at(which)), vec2(7)]),
        isOn: shape.isOn.not(),
        id: shape.id.add(2),
      }),
  });
  const shape = {
    turn: [0, 1, -1, 0],
    corners: [
      [1, 2],
      [3, 4],
    ],
    isOn: true,
    id: 2 ** 32 - 1,
  };
  expect(evaluate(turned, { shape, which: 1 })).toEqual({
    turn: [0, 1, -1, 0],
    corners: [
      [-4, 3],
      [7, 7],
    ],
    isOn: false,
    id: 1,
  });
});

test('it rounds to 32 bits at each step', () => {
  const count = fn('count', {
    params: { start: f32 },
    returns: f32,
    body({ start }) {
      const total = variable(start);
      loop(10, () => total.set(total.get().add(1)));
      return total.get();
    },
  });
  expect([evaluate(count, { start: 0.1 }), evaluate(count, { start: 2 ** 24 - 2 })]).toEqual([
    Math.fround(10.1),
    2 ** 24,
  ]);
});

test('textures are images or colours, and uniform blocks are plain values', () => {
  const [ramp, sky] = [texture2d('ramp', { colorSpace: 'srgb' }), textureCube('sky', { neutral: [0, 0, 1, 1] })];
  const frame = uniformBlock('Frame', { group: 0, binding: 0, fields: { weights: arrayOf(f32, 2) } });
  const read = () => vec3(ramp.sample(vec2(0.5)).r, sky.sample(vec3(1)).b, frame.weights.at(1));
  const uniforms = { Frame: { weights: [3, 4] } };
  const blackAndWhite = { width: 2, height: 1, data: Uint8Array.of(0, 0, 0, 255, 255, 255, 255, 255) };
  expect(evaluate(read, { uniforms, textures: { ramp: blackAndWhite } })).toEqual([0.5, 1, 4]);
  expect(evaluate(read, { uniforms, textures: { sky: [0, 0, 0.25, 0] } })).toEqual([1, 0.25, 4]);
  expect(() => evaluate(read)).toThrow('The uniform block Frame needs values for: weights (array<f32, 2>).');
});

test.each([
  [() => evaluate(hsvToRgb, { hsv: [1, 2] }), 'hsvToRgb.hsv must be vec3<f32>, but is [1,2].'],
  [() => evaluate(hsvToRgb, { hvs: [1, 2, 3] }), 'hsvToRgb has no hvs. It has: hsv.'],
  [() => evaluateEffect(dye(), { masks: { dye9: 1 } }), 'masks has no dye9.'],
  [() => evaluateEffect(dye(), { surface: { albido: 1 } }), 'surface has no albido.'],
  [() => evaluateEffect(dye(), { params: { enabled: 1 } }), 'enabled must be true or false'],
  [
    () => evaluate(() => texture2d('t').sample(vec2(0)), { textures: { t: { width: 2, height: 2, data: [1] } } }),
    'Texture t: An image of this size has 16 numbers, but 1 were given.',
  ],
])('wrong input %# is named', (run, message) => {
  expect(run).toThrow(message);
});

test.each(DYE_TABLE)('the dye formula takes $color to $result', ({ color, hsv, mask, gradient, result }) => {
  const curve = { gamma: f32(1.1), midpoint: f32(0.5), slope: f32(8), edgeMin: f32(0.02), edgeMax: f32(0.25) };
  const dyed = evaluate(() =>
    mix(vec3(...color), dyeColor(vec3(...color), hsvToRgb({ hsv: vec3(...hsv) }), f32(gradient), curve), mask),
  );
  expect(dyed).toEqual(result.map((channel) => expect.closeTo(channel, 4)));
});

test.each([dye(), silk(), shine()])('the switch of $name turns it off, and on it changes the surface', (subject) => {
  const masks = Object.fromEntries(subject.summary.masks.map((name) => [name, 1]));
  const surfaceWith = (params, given) =>
    evaluateEffect(subject, { params, masks: given, geometry: { view: [0.8, 0, 0.6] } }).surface;
  const regions = subject.name === 'dye' ? { regions: [{ color: '#123456' }] } : {};
  const untouched = surfaceWith({}, {});
  expect(surfaceWith({ ...regions, enabled: false }, masks)).toEqual(untouched);
  expect(surfaceWith(regions, masks)).not.toEqual(untouched);
});

test("all of an effect's callbacks run, and one that discards gives nothing", () => {
  const subject = effect('all', {
    params: { lift: param.float(2) },
    vertex: ({ params, vertex }) => void (vertex.position = vertex.normal.mul(params.lift)),
    apply: ({ surface }) => when(surface.alpha.lt(0.5), discard),
    finish: ({ lit, tier }) => void (lit.color = lit.color.add(tier === 'low' ? 1 : 2)),
  });
  expect(evaluateEffect(subject, { lit: [1, 2, 3], tier: 'low' })).toMatchObject({
    vertex: { position: [0, 0, 2] },
    lit: [2, 3, 4],
  });
  expect(evaluateEffect(subject, { surface: { alpha: 0.25 } })).toBeUndefined();
});
