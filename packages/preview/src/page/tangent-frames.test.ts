import { MODELS } from '@mordant/evaluator';
import { expect, test } from 'vitest';
import { normalsOf, tangentsOf } from './tangent-frames.js';

const { position, normal, uv, tangent } = MODELS.plane().attributes;
const indices = Uint32Array.from({ length: position.length / 3 }, (_, index) => index);
const close = (numbers) => Array.from(numbers, (number) => expect.closeTo(number, 5));

test('a mesh without normals and tangents gets those that it would have been exported with', () => {
  const tiny = position.map((coordinate) => coordinate / 1000);
  expect([...normalsOf(tiny, indices)]).toEqual(close(normal));
  expect([...tangentsOf({ position: tiny, normal, uv }, indices)]).toEqual(close(tangent));
});

test('a mirrored texture turns the tangent and its handedness', () => {
  const mirrored = uv.map((coordinate, index) => (index % 2 === 0 ? 1 - coordinate : coordinate));
  expect([...tangentsOf({ position, normal, uv: mirrored }, indices).subarray(0, 4)]).toEqual(close([-1, 0, 0, -1]));
});
