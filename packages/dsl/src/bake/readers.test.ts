import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { evaluate, f32, fullscreen, lookupTable, tabulate, vec4 } from '../index.js';

const half = lookupTable('half', { inputs: { x: { size: 2 } }, returns: f32, body: ({ x }) => x.div(2) });
const reader = fullscreen('reader', { fragment: ({ uv }) => vec4(half.lookup({ x: uv.x })) });

test('on the CPU, a bake that is not given is run', () => {
  expect(evaluate(() => half.lookup({ x: 0.5 }))).toBe(0.25);
  expect(tabulate({ width: 1 }, ({ uv }) => vec4(half.lookup({ x: uv.x }))).data[0]).toBe(0.25);
  expect(render(reader, { width: 1 })).toMatchObject({ pixels: new Float32Array(4).fill(0.25), neutralTextures: [] });
});

test('a texture that is given stands for the bake', () => {
  expect(render(reader, { width: 1, textures: { half: [0.75, 0, 0, 1] } }).pixels[0]).toBe(0.75);
});
