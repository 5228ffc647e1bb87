/** What leaves the shader for more than a look is exact. `reduce-strength.test.ts` has what stays inside it. */

import {
  compute,
  f32,
  flat,
  floor,
  fullscreen,
  param,
  postChain,
  postPass,
  program,
  step,
  storageBuffer,
  vec2,
  vec4,
} from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { bundleOf } from '../../../../tests/support/shaders.js';

const params = { n: param.float(41, { min: 1, max: 255 }) };

test('a quotient that lands on a threshold stays on it, for every divisor', () => {
  const shader = fullscreen('threshold', {
    params,
    fragment: ({ params: { n }, fragCoord }) => vec4(step(1, floor(fragCoord.x).div(n))),
  });
  const divisors = Array.from({ length: 255 }, (_, index) => index + 1);
  const firstLit = (n) => render(shader, { width: 256, height: 1, params: { n } }).pixels.indexOf(1) / 4;
  expect(divisors.map(firstLit)).toEqual(divisors);
});

const quotient = ({ params: { n }, fragCoord }) => vec4(fragCoord.x.div(n));

async function divides(shader) {
  const { files } = await bundleOf(shader, 'glsl-es');
  return [...files].some(([name, text]) => /\.(glsl|comp)$/.test(name) && / \/ material\.\w*n\b/i.test(text));
}

test('a quotient that is only looked at becomes a product', async () => {
  expect(await divides(fullscreen('seen', { params, fragment: quotient }))).toBe(false);
});

const results = storageBuffer('results', { element: f32, length: 8, access: 'read-write' });

test.each([
  ['coverage', () => fullscreen('test', { params, state: { alphaToCoverage: true }, fragment: quotient })],
  [
    'one of several targets',
    () => fullscreen('test', { params, fragment: (inputs) => ({ colors: [quotient(inputs), vec4(1)] }) }),
  ],
  [
    'a step of a post chain',
    () =>
      postChain('test', {
        build: ({ scene }) =>
          postPass('step', {
            params,
            inputs: { scene },
            fragment: ({ inputs, params: { n } }) => inputs.scene.color.div(n),
          }),
      }),
  ],
  [
    'depth',
    () => fullscreen('test', { params, fragment: (inputs) => ({ colors: [vec4(1)], depth: quotient(inputs).x }) }),
  ],
  [
    'a varying',
    () =>
      program('test', {
        params,
        vertex: ({ params: { n }, vertexIndex }) => ({
          position: vec4(vec2(vertexIndex), 0, 1),
          varyings: { share: flat(f32(vertexIndex).div(n)) },
        }),
        fragment: ({ varyings }) => vec4(varyings.share),
      }),
  ],
  [
    'storage',
    () =>
      compute('test', {
        params,
        workgroupSize: [8],
        main: ({ params: { n }, globalId }) => results.set(globalId.x, f32(globalId.x).div(n)),
      }),
  ],
])('a quotient that becomes %s stays one', async (_, declare) => {
  expect(await divides(declare())).toBe(true);
});
