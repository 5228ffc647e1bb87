import { printModule, validate } from '@mordant/ir';
import { f32, fn, loop, texture2d, uniformIf, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { record, screen } from '../../../../tests/support/shaders.js';
import { removeDeadCode } from './dead-code.js';

const image = texture2d('image');

test('it removes samples, stores, branches, loops and functions that no output needs', () => {
  const twice = fn('twice', { params: { x: f32 }, returns: f32, body: ({ x }) => x.mul(2) });
  const swept = removeDeadCode(
    record(
      screen(({ params, uv }) => {
        const [state, counter] = [variable(image.sample(uv).x), variable(0)];
        loop(params.count, (_, { exit }) => {
          counter.set(twice({ x: counter.get() }));
          when(counter.get().gt(9), exit);
        });
        uniformIf(
          params.on,
          () => state.set(1),
          () => state.set(2),
        );
        const result = state.get();
        state.set(image.sample(uv.yx).x);
        return vec4(result);
      }),
    ),
  );
  validate(swept);
  expect(printModule(swept)).toMatchInlineSnapshot(`
    "fragment {
      %0 = load material[0i]
      %1 = ne(%0, 0u)
      uniform if %1 {
        store state, 1
      } else {
        store state, 2
      }
      %2 = load state
      %3 = vec4<f32>(%2, %2, %2, %2)
      store fragColor, %3
    }"
  `);
});

test('it leaves a store that only a later iteration reads, and the jumps of a live loop', () => {
  const module = record(
    screen(({ params, uv }) => {
      const [result, previous] = [variable(0), variable(0)];
      loop(params.count, (i, { next, exit }) => {
        result.set(previous.get());
        when(uv.x.gt(0.5), exit);
        when(uv.y.gt(0.5), next);
        previous.set(f32(i));
      });
      return vec4(result.get());
    }),
  );
  expect(removeDeadCode(module)).toBe(module);
});
