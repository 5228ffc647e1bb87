import { expect, test } from 'vitest';
import { dFdx, discard, evaluate, f32, tabulate, texture2d, vec2, vec4, when } from './index.js';

test('each texel has its centre, its layer and derivatives, at any size', () => {
  const { data } = tabulate({ width: 1, height: 3, layers: 2 }, ({ uv, layer }) =>
    vec4(uv.mul(6), f32(layer), dFdx(uv.x)),
  );
  expect([...data]).toEqual([0, 1].flatMap((layer) => [1, 3, 5].flatMap((row) => [3, row, layer, 1])));
});

test('a table is a texture, and a texel that discards stays empty', () => {
  const table = tabulate({ width: 2 }, ({ uv }) => {
    when(uv.y.gt(0.5), discard);
    return vec4(uv.x);
  });
  const read = (v) => evaluate(() => texture2d('table').sampleLevel(vec2(0.75, v), 0).x, { textures: { table } });
  expect([read(0.25), read(0.75)]).toEqual([0.75, 0]);
});

test.each([{ width: 0 }, { width: 1.5 }, { width: 4096, layers: 2 }, { side: 4 }])('the size %j is refused', (size) => {
  expect(() => tabulate(size, () => vec4(1))).toThrow(/width|texels/);
});
