import { effect, texture2d } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, linear, near, unit } from '../../../../tests/support/patch.js';
import { faultsOf } from '../../../../tests/support/shaders.js';
import { hair, pbr } from '../index.js';

const lit = (base) => colorOf(linear(base), { frame: { lightDirection: unit([1, 0.3, 2]) } });

test.each([
  [pbr, 'normal'],
  [hair, 'flow'],
  [hair, 'shift'],
])('until it has an image, a map changes nothing unless its author has said so: %#', (make, option) => {
  const withMap = (options) => lit(make({ [option]: texture2d('map', options) }));
  expect(withMap({})).toEqual(near(lit(make())));
  expect(withMap({ neutral: [1, 1, 1, 1] })).not.toEqual(near(lit(make())));
});

test("an effect may read a base's normal map too, at no further sample", () => {
  const normal = texture2d('normal');
  const reader = effect('reader', {
    parasitic: true,
    apply({ surface, uv }) {
      surface.albedo = normal.sample(uv).rgb;
    },
  });
  expect(faultsOf(() => linear(pbr({ normal }), [reader]))).toEqual([]);
});
