import { f32, loop, sin, texture2d, uniformIf, variable, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { hoistLoopInvariants } from './loop-invariants.js';

const image = texture2d('image');

const looping = (countOf, iteration) => (inputs) => {
  const total = variable(vec4(0));
  loop(countOf(inputs), (i) => iteration({ ...inputs, i, add: (value) => total.set(total.get().add(value)) }));
  return total.get();
};

test('what every iteration computes alike moves out of both loops, and a sample moves out of one that is sure to run', () => {
  const fragment = looping(
    () => 2,
    ({ params, uv, i, add }) => {
      add(image.sample(uv));
      loop(params.count, () => add(vec4(sin(uv.x), f32(i), 0, 0)));
    },
  );
  expect(printAfter(hoistLoopInvariants, fragment)).toMatchInlineSnapshot(`
    "fragment {
      store state, vec4<f32>(0, 0, 0, 0)
      %0 = load uv
      %1 = image.implicit(%0)
      %2 = load uv
      %3 = %2.0
      %4 = sin(%3)
      loop i < 2i {
        %5 = load state
        %6 = add(%5, %1)
        store state, %6
        %7 = load material[3i]
        %8 = toF32(i)
        loop j < %7 {
          %9 = vec4<f32>(%4, %8, 0, 0)
          %10 = load state
          %11 = add(%10, %9)
          store state, %11
        }
      }
      %12 = load state
      store fragColor, %12
    }"
  `);
});

test.each([
  ['a sample in a loop that may not run', ({ uv, add }) => add(image.sample(uv))],
  ['work under a branch', ({ i, uv, add }) => uniformIf(i.eq(1), () => add(sin(uv.xyxy)))],
  ['a division of integers', ({ params, add }) => add(vec4(params.any.div(params.count)))],
])('it leaves %s', (_, iteration) => {
  expect(
    leavesAlone(
      hoistLoopInvariants,
      looping(({ params }) => params.count, iteration),
    ),
  ).toBe(true);
});
