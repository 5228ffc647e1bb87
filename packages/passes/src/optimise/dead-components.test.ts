import { i32, sin, texture2d, variable, vec3, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { faultsOf, leavesAlone, printAfter, screen } from '../../../../tests/support/shaders.js';
import { removeDeadInstructions } from './dead-code.js';
import { removeDeadComponents } from './dead-components.js';
import { fold } from './fold.js';

const passes = [removeDeadComponents, fold, removeDeadInstructions];

test('only the components that are used are computed', () => {
  expect(printAfter(passes, ({ fragCoord }) => vec4(sin(fragCoord.mul(vec4(2, 3, 4, 5))).z))).toMatchInlineSnapshot(`
    "fragment {
      %0 = load fragCoord
      %1 = %0.2
      %2 = mul(%1, 4)
      %3 = sin(%2)
      %4 = vec4<f32>(%3, %3, %3, %3)
      store fragColor, %4
    }"
  `);
});

test('a sample that feeds only unused components of a variable dies', () => {
  const image = texture2d('image');
  const printed = printAfter(passes, ({ uv }) => {
    const state = variable(vec3(uv.x, image.sample(uv).x, 0));
    when(uv.y.gt(0.5), () => {
      state.set(state.get().mul(2));
      state.at(2).set(image.sampleLevel(uv, 0).x);
    });
    return vec4(state.get().x);
  });
  expect(printed).not.toContain('image');
});

test('it leaves vectors that are used whole', () => {
  expect(leavesAlone(removeDeadComponents, ({ fragCoord }) => sin(fragCoord).wzyx)).toBe(true);
});

test('a store at an index that folds to one out of range is reported, not dropped', () => {
  const shader = screen(({ uv }) => {
    const state = variable(uv.xyxy);
    state.at(variable(i32(-2)).get()).set(uv.y);
    return state.get();
  });
  expect(faultsOf(() => shader)).toMatchObject([{ code: 'index-out-of-range' }]);
});
