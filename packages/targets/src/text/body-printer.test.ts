import { f32, i32, loop, uniformIf, variable, vec4, when } from 'mordant';
import { expect, test } from 'vitest';
import { codeOf, screen } from '../../../../tests/support/shaders.js';

const mainOf = async (fragment) => /void main\(\) \{\n([^]*)\n\}/.exec(await codeOf(screen(fragment), 'glsl-es'))[1];

test('brackets keep the order of the arithmetic, and appear nowhere else', async () => {
  const text = await mainOf(({ params: { count }, uv: { x, y } }) =>
    vec4(x.sub(y.sub(2)).mul(x.mul(y)), x.add(y).neg(), i32(x).shiftLeft(4).bitOr(count), 1),
  );
  expect(text).toMatchInlineSnapshot(`
    "  float difference = v_uv.x - (v_uv.y - 2.0);
      float product = difference * (v_uv.x * v_uv.y);
      float value = float((int(clamp(v_uv.x, -2147483648.0, 2147483520.0)) << 4) | material.count);
      fragColor = vec4(product, -(v_uv.x + v_uv.y), value, 1.0);"
  `);
});

test('a load keeps its old value across a store, and a count across its loop', async () => {
  const text = await mainOf(({ params, uv }) => {
    const [a, b, steps] = [variable(uv.x, 'a'), variable(uv.y, 'b'), variable(params.count, 'steps')];
    uniformIf(params.on, () => steps.set(3));
    loop(steps.get(), () => {
      const old = a.get();
      a.set(b.get());
      b.set(old);
      steps.set(steps.get().add(1));
    });
    return vec4(a.get(), b.get(), f32(steps.get()), 1);
  });
  expect(text).toMatchInlineSnapshot(`
    "  float a = v_uv.x;
      float b = v_uv.y;
      int steps = material.count;
      if (material.on != 0u) {
        steps = 3;
      }
      int stepsValue = steps;
      for (int i = 0; i < stepsValue; i++) {
        float aValue = a;
        a = b;
        b = aValue;
        steps = steps + 1;
      }
      fragColor = vec4(a, b, float(steps), 1.0);"
  `);
});

test('work stays outside the branch that uses it, and a local is declared in the innermost block that can hold it', async () => {
  const text = await mainOf(({ params, uv }) => {
    const [result, inner] = [variable(0, 'result'), variable(0, 'inner')];
    const product = uv.x.mul(uv.y);
    uniformIf(params.on, () => {
      when(
        uv.x.gt(0.5),
        () => inner.set(product),
        () => inner.set(2),
      );
      result.set(inner.get());
    });
    return vec4(result.get());
  });
  expect(text).toMatchInlineSnapshot(`
    "  float result = 0.0;
      float product = v_uv.x * v_uv.y;
      if (material.on != 0u) {
        float inner;
        if (v_uv.x > 0.5) {
          inner = product;
        } else {
          inner = 2.0;
        }
        result = inner;
      }
      fragColor = vec4(result);"
  `);
});
