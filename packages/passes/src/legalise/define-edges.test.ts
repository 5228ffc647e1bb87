import { f32, i32, loop, variable, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { defineEdges } from './define-edges.js';

const define = (body) => defineEdges(body, () => undefined);

test('an unknown index is clamped, a shift count is masked, and a signed remainder is computed by division', () => {
  const printed = printAfter(define, ({ params: { any }, fragCoord }) =>
    vec4(fragCoord.at(any), i32(1).shiftLeft(any), any.rem(3), 1),
  );
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      %0 = load material[4i]
      %1 = load fragCoord
      %2 = clamp(%0, 0i, 3i)
      %3 = %1[%2]
      %4 = load material[4i]
      %5 = bitAnd(%4, 31i)
      %6 = shiftLeft(1i, %5)
      %7 = load material[4i]
      %8 = div(%7, 3i)
      %9 = mul(3i, %8)
      %10 = sub(%7, %9)
      %11 = toF32(%6)
      %12 = toF32(%10)
      %13 = vec4<f32>(%3, %11, %12, 1)
      store fragColor, %13
    }"
  `);
});

test('it leaves what a loop bounds', () => {
  const fragment = ({ fragCoord }) => {
    const sum = variable(0);
    loop(4, (i) => sum.set(fragCoord.at(i).add(f32(i32(1).shiftLeft(i).rem(3)))));
    return vec4(sum.get());
  };
  expect(leavesAlone(define, fragment)).toBe(true);
});
