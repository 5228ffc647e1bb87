import { f32, loop, texture2d, uniformIf, variable, when } from 'mordant';
import { expect, test } from 'vitest';
import { codesOf, leavesAlone, printAfter, screen } from '../../../../tests/support/shaders.js';
import { guardNext } from './guard-next.js';

const image = texture2d('image');

const looping = (iteration) => (inputs) => {
  const sum = variable(inputs.fragCoord);
  loop(inputs.params.count, (i, { next }) => iteration({ ...inputs, i, next, add: (value) => sum.set(value) }));
  return sum.get();
};

test('a per-pixel next becomes a guard around the rest of the iteration', () => {
  const fragment = looping(({ uv, i, next, add }) => {
    const texel = image.sample(uv.add(f32(i)));
    when(texel.a.lt(0.5), next);
    add(texel);
  });
  expect(printAfter(guardNext, fragment)).toMatchInlineSnapshot(`
    "fragment {
      store state, vec4<f32>(0, 0, 0, 0)
      %0 = load fragCoord
      store state, %0
      %1 = load material[3i]
      loop i < %1 {
        %2 = toF32(i)
        %3 = load uv
        %4 = vec2<f32>(%2, %2)
        %5 = add(%3, %4)
        %6 = image.implicit(%5)
        %7 = %6.3
        %8 = lt(%7, 0.5)
        if %8 {
        } else {
          store state, %6
        }
      }
      %9 = load state
      store fragColor, %9
    }"
  `);
});

test('a next that only some paths of a branch take goes through a flag', () => {
  const fragment = looping(({ params, uv, next, add }) => {
    const texel = image.sample(uv);
    uniformIf(params.on, () => when(texel.a.lt(0.5), next));
    add(texel);
  });
  expect(printAfter(guardNext, fragment)).toMatchInlineSnapshot(`
    "fragment {
      store state, vec4<f32>(0, 0, 0, 0)
      store skipped, false
      %0 = load fragCoord
      store state, %0
      %1 = load material[3i]
      loop i < %1 {
        %2 = load uv
        %3 = image.implicit(%2)
        %4 = load material[0i]
        %5 = ne(%4, 0u)
        store skipped, false
        uniform if %5 {
          %6 = %3.3
          %7 = lt(%6, 0.5)
          if %7 {
            store skipped, true
          }
        }
        %8 = load skipped
        if %8 {
        } else {
          store state, %3
        }
      }
      %9 = load state
      store fragColor, %9
    }"
  `);
});

test('it leaves a uniform next, and a loop that needs no derivatives', () => {
  const uniform = looping(({ params, uv, next, add }) => {
    uniformIf(params.on, next);
    add(image.sample(uv));
  });
  const explicit = looping(({ uv, next, add }) => {
    when(uv.x.lt(0.5), next);
    add(image.sampleLevel(uv, 0));
  });
  expect([leavesAlone(guardNext, uniform), leavesAlone(guardNext, explicit)]).toEqual([true, true]);
});

test('more guards than can nest stand side by side', () => {
  const fragment = looping(({ uv, next, add }) => {
    const texel = image.sample(uv);
    add(texel);
    for (let step = 0; step < 3000; step++) when(uv.x.eq(step), next);
    add(texel.mul(2));
  });
  expect(codesOf(() => screen(fragment))).toEqual([]);
});
