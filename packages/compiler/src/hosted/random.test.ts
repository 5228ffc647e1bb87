import { contains, interfaceOf } from '@mordant/ir';
import {
  effect,
  f32,
  fract,
  loop,
  material,
  mix,
  param,
  select,
  texture2d,
  uniformIf,
  variable,
  vec2,
  vec3,
  when,
} from 'mordant';
import { toon } from 'mordant/materials';
import { expect, test } from 'vitest';
import { ANY_HOST, drawBothWays, twoLights } from '../../../../tests/support/hosted.js';
import { compileForHost } from './compile-for-host.js';

const noise = texture2d('noise');

/** Writes statements over two variables and a colour. `special` is a value that only some of them may depend on. */
function scribble(seed: number, { params, uv }, record, special) {
  let state = seed * 7919 + 1;
  const pick = (choices) =>
    choices[Math.floor(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * choices.length)]();
  const locals = [variable(f32(uv.x)), variable(0.25)];
  const local = () => pick(locals.map((one) => () => one));
  const leaf = () =>
    pick([() => uv.y, () => params.share, () => local().value, () => local().value, () => uv.x, special]);
  const value = () => pick([leaf, () => f32(leaf() * leaf() + 0.1), () => noise.sampleLevel(vec2(leaf(), 0.3), 0).g]);
  const condition = () => fract(value() * 3.1 + 0.07) > 0.5;
  const simple = [
    () => local().set(value()),
    () => void (record.color += vec3(value(), 0.1, value())),
    () => void (record.color = select(condition(), record.color, record.color - value())),
    () => void (record.color = mix(record.color, pick([() => record.color + 0.5, () => record.color * 0.5]), value())),
  ];
  function block(depth: number): void {
    const inner = () => block(depth + 1);
    const nested = [
      () => when(condition(), inner, inner),
      () => uniformIf(params.on, inner),
      () =>
        loop(params.count, (_, { exit, next }) => {
          inner();
          when(condition(), pick([() => exit, () => next]));
          inner();
        }),
    ];
    for (let left = 3 - depth; left > 0; left--) pick(depth < 2 ? [...simple, ...nested] : simple);
  }
  block(0);
  record.color += locals[0].value * locals[1].value;
}

function materialOf(callbacks) {
  const params = { on: param.toggle(true), share: param.float(0.37), count: param.int(3, { min: 0, max: 9 }) };
  return material('random', {
    engine: twoLights,
    base: toon({ outline: 'none' }),
    effects: [effect('scribble', { params, ...callbacks })],
  });
}

function expectAlike(shader, seed: number): void {
  for (const { chained, drawn } of drawBothWays(shader, {}, 3))
    expect([seed, chained.color]).toEqual([seed, drawn.color.map((channel) => expect.closeTo(channel, 2))]);
}

/** A branch on the light reads a variable of the surface in 77, and an input of the pixel in 253. */
const SEEDS = [...Array.from({ length: 40 }, (_, index) => index + 1), 77, 253];

test('a random `direct` gives the same once it is split between the surface and the light', () => {
  const lights = SEEDS.map((seed) => {
    const shader = materialOf({
      direct: (pixel) => scribble(seed, pixel, pixel.response, () => pixel.light.direction.x),
    });
    expectAlike(shader, seed);
    return compileForHost(shader, ANY_HOST).materials[0]?.variants[0].passes[0];
  });
  const count = (name, matches) => lights.filter((pass) => pass && matches(pass[name].module)).length;
  for (const name of ['surface', 'light']) {
    expect(count(name, ({ body }) => contains(body, ({ op }) => op === 'if'))).toBeGreaterThan(3);
    expect(count(name, (module) => interfaceOf(module).textures.length > 0)).toBeGreaterThan(3);
  }
  expect(count('light', ({ body }) => contains(body, ({ op }) => op === 'loop'))).toBeGreaterThan(3);
}, 120_000);

test('a random `finish` gives the same as emission, or is refused', () => {
  const verdicts = SEEDS.map((seed) => {
    const shader = materialOf({
      finish: (pixel) => scribble(seed, pixel, pixel.lit, () => (seed % 4 ? pixel.view.x : pixel.lit.color.r)),
    });
    const [fault] = compileForHost(shader, ANY_HOST).report.diagnostics;
    if (!fault) expectAlike(shader, seed);
    return fault?.code ?? 'exported';
  });
  expect(new Set(verdicts)).toEqual(new Set(['exported', 'not-exported']));
  expect(verdicts.filter((verdict) => verdict === 'exported').length).toBeGreaterThan(5);
}, 120_000);
