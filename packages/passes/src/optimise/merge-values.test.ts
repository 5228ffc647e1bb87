import { f32, texture2d, uniformIf, variable, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter, record, screen } from '../../../../tests/support/shaders.js';
import { mergeValues } from './merge-values.js';

const image = texture2d('image');

test('equal values merge, also into a branch and with their operands swapped', () => {
  const printed = printAfter(mergeValues, ({ params, uv }) => {
    const color = variable(image.sample(uv.mul(params.amount)));
    uniformIf(params.on, () => color.set(image.sample(params.amount.mul(uv)).wzyx));
    return color.get();
  });
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      %0 = load uv
      %1 = load material[2i]
      %2 = vec2<f32>(%1, %1)
      %3 = mul(%0, %2)
      %4 = image.implicit(%3)
      store state, %4
      %5 = load material[0i]
      %6 = ne(%5, 0u)
      uniform if %6 {
        %7 = %4.wzyx
        store state, %7
      }
      %8 = load state
      store fragColor, %8
    }"
  `);
});

test('merged samples keep both origins', () => {
  const { body } = record(screen(({ uv }) => image.sample(uv).add(image.sample(uv))));
  const samples = mergeValues(body).filter(({ op }) => op === 'texture');
  expect(samples.map(({ origins }) => origins.map(({ id }) => id))).toEqual([['shader test#0', 'shader test#1']]);
});

test('it leaves loads with a store between them, values in opposite arms, and 0 beside -0', () => {
  const fragment = ({ params, uv }) => {
    const state = variable(f32(1));
    const before = state.get();
    uniformIf(
      params.on,
      () => state.set(uv.x),
      () => state.set(uv.x),
    );
    const after = state.get();
    return vec4(before, after, after.add(0), after.add(-0));
  };
  expect(leavesAlone(mergeValues, fragment)).toBe(true);
});
