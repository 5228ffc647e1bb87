import { dFdx, f32, i32, loop, texture2d, uniformIf, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { faultsOf, leavesAlone, printAfter, screen, variantOf } from '../../../../tests/support/shaders.js';
import { hoistDerivatives } from './hoist-derivatives.js';

const image = texture2d('image');
const hoist = (body) => hoistDerivatives(body).body;

const underBranch = ({ params, uv }) => {
  const color = variable(vec4(0));
  uniformIf(params.on, () => when(uv.x.gt(0.5), () => color.set(image.sample(uv.yx).mul(2))));
  return color.get();
};

test('a sample moves to just before the per-pixel branch, and stays under the uniform one', () => {
  expect(printAfter(hoist, underBranch)).toMatchInlineSnapshot(`
    "fragment {
      store state, vec4<f32>(0, 0, 0, 0)
      %0 = load material[0i]
      %1 = ne(%0, 0u)
      uniform if %1 {
        %2 = load uv
        %3 = %2.0
        %4 = gt(%3, 0.5)
        store early, vec4<f32>(0, 0, 0, 0)
        %5 = load uv
        %6 = %5.yx
        %7 = image.implicit(%6)
        store early, %7
        if %4 {
          %8 = load uv
          %9 = %8.yx
          %10 = load early
          %11 = mul(%10, vec4<f32>(2, 2, 2, 2))
          store state, %11
        }
      }
      %12 = load state
      store fragColor, %12
    }"
  `);
});

test('the report says so', () => {
  expect(variantOf(screen(underBranch))).toMatchObject({
    movedSamples: [{ texture: 'image' }],
    samples: { min: 0, max: 1 },
  });
});

test('it leaves a sample with a stated level', () => {
  const fragment = ({ uv }) => {
    const color = variable(vec4(0));
    when(uv.x.gt(0.5), () => color.set(image.sampleLevel(uv, 0)));
    return color.get();
  };
  expect(leavesAlone(hoist, fragment)).toBe(true);
});

const STUCK = {
  'a loop that pixels leave at different iterations': (uv, color) =>
    loop(4, (i, { exit }) => {
      color.set(image.sample(uv.add(f32(i))));
      when(color.get().a.gt(0.5), exit);
    }),
  'a loop with a per-pixel count': (uv, color) => loop(i32(uv.x.mul(4)), () => color.set(image.sample(color.get().xy))),
  'a derivative of what the branch changes': (uv, color) =>
    when(uv.x.gt(0.5), () => {
      loop(2, () => color.set(color.get().mul(uv.x)));
      color.set(dFdx(color.get()));
    }),
};

test.each(Object.entries(STUCK))('%s is an error that names the ways out', (_, write) => {
  const faults = faultsOf(() =>
    screen(({ uv }) => {
      const color = variable(vec4(1));
      write(uv, color);
      return color.get();
    }),
  );
  expect(faults).toMatchObject([
    { code: 'divergent-derivative', fix: expect.stringMatching(/sampleLevel.*sampleGrad/), notes: [{}] },
  ]);
});
