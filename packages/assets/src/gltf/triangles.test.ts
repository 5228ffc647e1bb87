import { Document, Primitive } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { trianglesOf } from './triangles.js';

test.each([
  ['TRIANGLES', undefined, [0, 1, 2]],
  ['TRIANGLE_STRIP', undefined, [0, 1, 2, 2, 1, 3, 2, 3, 4]],
  ['TRIANGLE_FAN', undefined, [0, 1, 2, 0, 2, 3, 0, 3, 4]],
  ['TRIANGLE_STRIP', [0, 1, 2, 0xffff, 4, 3, 2, 1], [0, 1, 2, 4, 3, 2, 2, 3, 1]],
  ['LINES', undefined, []],
])('five vertices as %s, with the indices %j, keep their winding', (mode, indices, expected) => {
  const document = new Document();
  const positions = document.createAccessor().setType('VEC3').setArray(new Float32Array(15));
  const primitive = document.createPrimitive().setMode(Primitive.Mode[mode]).setAttribute('POSITION', positions);
  if (indices) primitive.setIndices(document.createAccessor().setArray(Uint16Array.from(indices)));
  expect([...trianglesOf(primitive)]).toEqual(expected);
});
