import { array, loop, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { removeDeadInstructions } from './dead-code.js';
import { fold } from './fold.js';
import { rotateTables } from './rotate-tables.js';

const rotate = (body) => rotateTables(body, () => undefined);

const summing = (count, read) => (inputs) => {
  const [total, element] = [variable(0), read(inputs)];
  loop(count, (i, { next }) => {
    when(i.eq(1), next);
    total.set(total.get().add(element(i)));
  });
  return vec4(total.get());
};

test('the queue moves at the top of each iteration, before any next', () => {
  const fragment = summing(3, ({ fragCoord }) => {
    const masks = fragCoord.neg();
    return (i) => masks.at(i);
  });
  expect(printAfter([rotate, fold, removeDeadInstructions], fragment)).toMatchInlineSnapshot(`
    "fragment {
      store state, 0
      %0 = load fragCoord
      %1 = neg(%0)
      %2 = %1.xyz
      store queue, %2
      loop i < 3i {
        %3 = load queue
        %4 = %3.0
        %5 = %3.yzz
        store queue, %5
        %6 = eq(i, 1i)
        if %6 {
          continue
        }
        %7 = load state
        %8 = add(%7, %4)
        store state, %8
      }
      %9 = load state
      %10 = vec4<f32>(%9, %9, %9, %9)
      store fragColor, %10
    }"
  `);
});

test.each([
  [
    'another index',
    3,
    ({ fragCoord }, masks = fragCoord.neg()) =>
      (i) =>
        masks.at(i.add(1)),
  ],
  [
    'a vector that is made in the loop',
    3,
    ({ fragCoord }) =>
      (i) =>
        fragCoord.neg().at(i),
  ],
  [
    'a long table',
    9,
    ({ uv }, table = array(Array(9).fill(uv.x))) =>
      (i) =>
        table.at(i),
  ],
])('it leaves %s', (_, count, read) => {
  expect(leavesAlone(rotate, summing(count, read))).toBe(true);
});
