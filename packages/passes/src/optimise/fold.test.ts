import { bool, f32, i32, loop, mix, select, sqrt, variable, vec2, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { fold } from './fold.js';

test('constants that come through a variable fold, and so does the control flow on them', () => {
  const printed = printAfter(fold, ({ uv }) => {
    const [four, none, result] = [variable(4), variable(i32(0)), variable(uv.x)];
    when(
      four.get().gt(3),
      () => result.set(sqrt(four.get())),
      () => result.set(9),
    );
    loop(none.get(), () => result.set(7));
    return vec4(result.get());
  });
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      store state, 4
      store state#1, 0i
      %0 = load uv
      %1 = %0.0
      store state#2, %1
      store state#2, 2
      store fragColor, vec4<f32>(2, 2, 2, 2)
    }"
  `);
});

test('identities leave an operand', () => {
  const printed = printAfter(fold, ({ fragCoord }) =>
    select(bool(true), mix(fragCoord.mul(1).add(0).neg().neg(), 5, 0), 3),
  );
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      %0 = load fragCoord
      %1 = neg(%0)
      store fragColor, %0
    }"
  `);
});

test('a vector that is taken apart and put together is itself', () => {
  const printed = printAfter(fold, ({ fragCoord }) => {
    const whole = fragCoord.add(1);
    return vec4(vec2(whole.y, whole.x).yx, whole.wz.yx);
  });
  expect(printed.split('\n').at(-2)).toBe('  store fragColor, %1');
});

test('it leaves what has no finite value, for the checks to report if it is live', () => {
  expect(leavesAlone(fold, () => vec4(f32(1).div(0)))).toBe(true);
});

test('a chain of branches, each decided by the one before, folds in one go', () => {
  const printed = printAfter(fold, () => {
    const step = variable(0);
    for (let index = 0; index < 50; index++) when(step.get().eq(index), () => step.set(index + 1));
    return vec4(step.get());
  });
  expect(printed).toContain('store fragColor, vec4<f32>(50, 50, 50, 50)');
});
