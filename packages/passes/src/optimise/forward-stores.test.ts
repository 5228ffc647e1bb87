import { rewrite } from '@mordant/ir';
import { loop, uniformIf, variable, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { leavesAlone, printAfter } from '../../../../tests/support/shaders.js';
import { forwardStores } from './forward-stores.js';

const forward = (body) => rewrite(body, forwardStores());

test('a load gives the last store, in both arms, but not after one of them has stored', () => {
  const printed = printAfter(forward, ({ params, uv }) => {
    const state = variable(uv);
    uniformIf(
      params.on,
      () => state.set(state.get().yx),
      () => state.set(state.at(1).get()),
    );
    return vec4(state.get(), 0, 1);
  });
  expect(printed).toMatchInlineSnapshot(`
    "fragment {
      %0 = load uv
      store state, %0
      %1 = load material[0i]
      %2 = ne(%1, 0u)
      uniform if %2 {
        %3 = %0.yx
        store state, %3
      } else {
        %4 = %0.1
        %5 = vec2<f32>(%4, %4)
        store state, %5
      }
      %6 = load state
      %7 = vec4<f32>(%6, 0, 1)
      store fragColor, %7
    }"
  `);
});

test('it leaves a value that a loop carries, and one that is partly overwritten', () => {
  const fragment = ({ uv }) => {
    const [carried, patched] = [variable(0), variable(uv)];
    loop(3, () => carried.set(carried.get().add(1)));
    patched.at(0).set(carried.get());
    return vec4(patched.get(), 0, 1);
  };
  expect(leavesAlone(forward, fragment)).toBe(true);
});
