import {
  clamp,
  dFdx,
  discard,
  f32,
  fn,
  i32,
  loop,
  pow,
  program,
  smoothstep,
  texture2d,
  uniformBlock,
  uniformIf,
  variable,
  vec2,
  vec4,
  when,
} from 'mordant';
import { describe, expect, test } from 'vitest';
import { codesOf, faultsOf, screen } from '../../../../tests/support/shaders.js';

const image = texture2d('image');

describe('uniformIf', () => {
  const testing = (testOf) => () =>
    screen((inputs) => {
      const color = variable(vec4(0));
      uniformIf(testOf(inputs).gt(0), () => color.set(1));
      return color.get();
    });
  const twice = fn('twice', { params: { x: f32 }, returns: f32, body: ({ x }) => x.mul(2) });
  const setUnder = (branch, test) => {
    const state = variable(0);
    branch(test, () => state.set(1));
    return state.get();
  };

  test.each([
    ['an input', ({ uv }) => uv.x, /input `uv`/],
    ['a sample', () => image.sample(vec2(0)).x, /sample of `image`/],
    ['a derivative', ({ params }) => dFdx(params.amount), /derivative/],
    ['a call on an input', ({ uv }) => twice({ x: uv.x }), /input `uv`/],
    ['a variable set per pixel', ({ uv }) => setUnder(when, uv.x.gt(0)), /variable/],
  ])('refuses %s, and gives the cause', (_, testOf, cause) => {
    expect(faultsOf(testing(testOf))).toMatchObject([
      { code: 'varying-uniform-if', notes: [{ message: expect.stringMatching(cause) }] },
    ]);
  });

  test.each([
    ['a call on a parameter', ({ params }) => twice({ x: params.amount })],
    ["a texture's size", () => image.size().x],
    ['a variable set uniformly', ({ params }) => setUnder(uniformIf, params.on)],
  ])('takes %s', (_, testOf) => {
    expect(faultsOf(testing(testOf))).toEqual([]);
  });

  test('follows the index of a loop, and the arguments of a function', () => {
    const inLoop = (countOf) => () =>
      screen((inputs) => {
        loop(countOf(inputs), (i) => uniformIf(i.eq(2), discard));
        return vec4(1);
      });
    expect(codesOf(inLoop(({ params }) => params.count))).toEqual([]);
    expect(codesOf(inLoop(({ uv }) => i32(uv.x)))).toEqual(['varying-uniform-if']);
    const gate = fn('gate', { params: { x: f32 }, returns: f32, body: ({ x }) => setUnder(uniformIf, x.gt(0)) });
    expect(codesOf(() => screen(({ params }) => vec4(gate({ x: params.amount }))))).toEqual([]);
    expect(codesOf(() => screen(({ uv }) => vec4(gate({ x: uv.x }))))).toEqual(['varying-uniform-if']);
  });
});

test.each([
  ['sample', () => image.sample(vec2(0))],
  ['dFdx', ({ vertexIndex }) => dFdx(vec4(vertexIndex))],
  ['discard', () => [when(f32(1).gt(0), discard), vec4(0)][1]],
])('the vertex stage refuses %s', (_, position) => {
  expect(codesOf(() => program('test', { vertex: (inputs) => ({ position: position(inputs) }) }))).toEqual([
    'wrong-stage',
  ]);
});

test.each([
  ['1 / 0', 'undefined-constant', () => f32(1).div(0)],
  ['a negative base', 'undefined-constant', () => pow(variable(-2).get(), 0.5)],
  ['an integer over zero', 'undefined-constant', ({ params }) => f32(params.any.div(0))],
  ['crossed bounds', 'undefined-constant', ({ uv }) => clamp(uv.x, 1, 0)],
  ['equal edges', 'undefined-constant', ({ uv }) => smoothstep(0.5, 0.5, uv.x)],
  ['an index that turns out constant', 'index-out-of-range', ({ uv }) => uv.at(variable(i32(2)).get())],
])('%s is an error with a line, unless it is dead', (_, code, value) => {
  const faults = faultsOf(() => screen((inputs) => vec4(value(inputs))));
  expect(faults).toMatchObject([{ code, position: { file: expect.stringMatching(/checks.test.ts$/) } }]);
  expect(codesOf(() => screen((inputs) => [value(inputs), vec4(1)][1]))).toEqual([]);
});

test('declarations that share a name must agree', () => {
  const both = (options) => () => screen(({ uv }) => image.sample(uv).add(texture2d('image', options).sample(uv)));
  expect([{}, { colorSpace: 'srgb' }, { wrap: 'clamp-to-edge' }].map((options) => codesOf(both(options)))).toEqual([
    [],
    ['duplicate-name'],
    ['duplicate-name'],
  ]);
  const block = (name, binding, slot) => uniformBlock(name, { group: 0, binding, slot, fields: { value: vec4 } }).value;
  expect(codesOf(() => screen(() => block('Material', 0)))).toEqual(['duplicate-name']);
  expect(codesOf(() => screen(() => block('A', 0).add(block('B', 0))))).toEqual(['binding-clash']);
  expect(codesOf(() => screen(() => block('A', 0, 3).add(block('B', 1, 3))))).toEqual(['binding-clash']);
  expect(codesOf(() => screen(() => block('A', 0, 31)), { targets: ['msl'] })).toEqual(['platform-limit']);
});

test('shaders whose files would collide on a disk that ignores case are refused', () => {
  expect(codesOf(() => ['Dress', 'dress'].map((name) => screen(() => vec4(1), {}, name)))).toEqual(['duplicate-name']);
});
