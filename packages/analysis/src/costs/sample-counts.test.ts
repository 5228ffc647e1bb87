import { clamp, discard, f32, i32, loop, texture2d, uniformIf, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { screen, variantOf } from '../../../../tests/support/shaders.js';

const image = texture2d('image');

const CASES = [
  ['a fixed loop', 5, 5, ({ tap }) => loop(5, tap)],
  ['a loop over a parameter with a range', 0, 4, ({ params, tap }) => loop(params.count, tap)],
  ['a loop over a parameter without one', 0, null, ({ params, tap }) => loop(params.any, tap)],
  ['a per-pixel count that is clamped', 1, 6, ({ uv, tap }) => loop(clamp(i32(uv.x.mul(9)), 1, 6), tap)],
  ['nested loops', 0, 12, ({ params, tap }) => loop(3, (i) => loop(params.count, (j) => tap(i.add(j))))],
  [
    'two arms',
    1,
    2,
    ({ params, tap }) =>
      uniformIf(
        params.on,
        () => tap(1),
        () => [2, 3].forEach(tap),
      ),
  ],
  [
    'a loop that may skip',
    3,
    6,
    ({ uv, tap }) => loop(3, (i, { next }) => [tap(i), when(uv.x.gt(0.5), next), tap(i.add(9))]),
  ],
  ['a loop that may exit', 1, 3, ({ uv, tap }) => loop(3, (i, { exit }) => [tap(i), when(uv.x.gt(0.5), exit)])],
  ['a loop that always exits', 0, 1, ({ params, tap }) => loop(params.any, (i, { exit }) => [tap(i), exit()])],
  ['a discard', 1, 2, ({ tap, sum }) => [tap(1), when(sum.get().a.lt(0.5), discard), tap(2)]],
  ['an unbounded loop that takes none', 0, 0, ({ params, sum }) => loop(params.any, () => sum.set(sum.get().add(1)))],
];

test.each(CASES)('%s takes %s to %s samples', (_, min, max, write) => {
  const shader = screen((inputs) => {
    const sum = variable(vec4(0));
    write({ ...inputs, sum, tap: (level) => sum.set(sum.get().add(image.sampleLevel(inputs.uv, f32(level)))) });
    return sum.get();
  });
  expect(variantOf(shader).samples).toEqual({ min, max });
});
