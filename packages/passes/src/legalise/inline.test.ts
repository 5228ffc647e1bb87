import { printModule, validate } from '@mordant/ir';
import { f32, fn, texture2d, variable, vec2, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { codesOf, record, screen } from '../../../../tests/support/shaders.js';
import { inlineImpureFunctions } from './inline.js';

const image = texture2d('image');
const half = fn('half', { params: { x: f32 }, returns: f32, body: ({ x }) => x.div(2) });
const tap = fn('tap', {
  params: { at: vec2 },
  returns: f32,
  body: ({ at }) => half({ x: variable(image.sample(at).x).get() }),
});

test('a function that samples is inlined with locals and sample ids of its own, and pure arithmetic stays a function', () => {
  const module = inlineImpureFunctions(record(screen(({ uv }) => vec4(tap({ at: uv }), tap({ at: uv.yx }), 0, 1))));
  validate(module);
  expect(printModule(module)).toMatchInlineSnapshot(`
    "fn half(x: f32): f32 {
      %0 = div(x, 2)
      return %0
    }
    fragment {
      %0 = load uv
      %1 = image.implicit(%0)
      %2 = %1.0
      store state, %2
      %3 = load state
      %4 = call half(%3)
      %5 = load uv
      %6 = %5.yx
      %7 = image.implicit(%6)
      %8 = %7.0
      store state#1, %8
      %9 = load state#1
      %10 = call half(%9)
      %11 = vec4<f32>(%4, %10, 0, 1)
      store fragColor, %11
    }"
  `);
  expect(module.body.filter(({ op }) => op === 'texture').map(({ origins }) => origins[0].id)).toEqual([
    'shader test#0/function tap#0',
    'shader test#1/function tap#0',
  ]);
});

test('calls that double at each level are refused, not expanded', () => {
  let level = tap;
  for (let depth = 0; depth < 26; depth++) {
    const inner = level;
    level = fn('level', {
      params: { at: vec2 },
      returns: f32,
      body: ({ at }) => inner({ at }).add(inner({ at: at.yx })),
    });
  }
  expect(codesOf(() => screen(({ uv }) => vec4(level({ at: uv }))))).toEqual(['too-large']);
});
