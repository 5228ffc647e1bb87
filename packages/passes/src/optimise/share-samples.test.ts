import { discard, loop, texture2d, uniformIf, variable, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { mergeValues } from './merge-values.js';
import { shareSamples } from './share-samples.js';

const image = texture2d('image');

test('a sample after a branch moves in front, with its coordinates, and the one inside merges with it', () => {
  const printed = printAfter([shareSamples, mergeValues], ({ params, uv }) => {
    const extra = variable(vec4(0));
    uniformIf(params.on, () => extra.set(image.sample(uv.yx)));
    return image.sample(uv.yx).add(extra.get());
  });
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      store state, vec4<f32>(0, 0, 0, 0)
      %0 = load material[0i]
      %1 = ne(%0, 0u)
      %2 = load uv
      %3 = %2.yx
      %4 = image.implicit(%3)
      uniform if %1 {
        store state, %4
      }
      %5 = load state
      %6 = add(%4, %5)
      store fragColor, %6
    }"
  `);
});

const UNSHARED = {
  'whose coordinates change on the way': ({ params, uv }) => {
    const where = variable(uv);
    uniformIf(params.on, () => where.set(image.sample(where.get()).xy));
    return image.sample(where.get());
  },
  'that a jump can skip': ({ params, uv }) => {
    const sum = variable(vec4(0));
    loop(2, (_, { next }) => {
      uniformIf(params.on, () => sum.set(image.sample(uv)));
      uniformIf(params.other, next);
      sum.set(image.sample(uv).mul(2));
    });
    return sum.get();
  },
  'that a discard can skip': ({ params, uv }) => {
    const extra = variable(vec4(0));
    uniformIf(params.on, () => extra.set(image.sample(uv)));
    uniformIf(params.other, discard);
    return image.sample(uv).add(extra.get());
  },
};

test.each(Object.entries(UNSHARED))('it leaves a sample %s', (_, fragment) => {
  expect(leavesAlone(shareSamples, fragment)).toBe(true);
});
