import { discard, texture2d, when } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { sinkDiscards } from './sink-discards.js';

const image = texture2d('image');

test('a per-pixel discard waits for the last sample that needs its neighbours', () => {
  const printed = printAfter(sinkDiscards, ({ uv }) => {
    when(uv.x.lt(0.5), discard);
    return image.sample(uv).wzyx;
  });
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      store discarded, false
      %0 = load uv
      %1 = %0.0
      %2 = lt(%1, 0.5)
      if %2 {
        store discarded, true
      }
      %3 = load uv
      %4 = image.implicit(%3)
      %5 = load discarded
      if %5 {
        discard
      }
      %6 = %4.wzyx
      store fragColor, %6
    }"
  `);
});

test('it leaves one that no derivative follows', () => {
  const fragment = ({ uv }) => {
    when(image.sample(uv).a.lt(0.5), discard);
    return image.sampleLevel(uv, 1);
  };
  expect(leavesAlone(sinkDiscards, fragment)).toBe(true);
});
