import { expect, test } from 'vitest';
import { arrayType, F32, matrixType, offsetOfPart, scalarLayout, sizeOf, structType, vectorType } from './index.js';

const [VEC2, VEC3] = [vectorType('f32', 2), vectorType('f32', 3)];
const struct = (...types) =>
  structType(
    'Test',
    types.map((type, index) => ({ name: `m${index}`, type })),
  );
const offsetsOf = (type) => type.members.map((_, index) => offsetOfPart(type, index));

test.each([
  ['a float after a vec3', struct(VEC3, F32, VEC2), [0, 12, 16], 32],
  ['an array of floats', struct(F32, arrayType(F32, 3), F32), [0, 16, 64], 80],
  ['a mat2', struct(matrixType(2, 2), F32), [0, 32], 48],
  ['a nested struct', struct(F32, struct(F32), F32), [0, 16, 32], 48],
])('std140 places %s', (_, type, offsets, size) => {
  expect([offsetsOf(type), sizeOf(type)]).toEqual([offsets, size]);
});

test('a stated offset moves the members after it', () => {
  const type = structType('Test', [
    { name: 'a', type: F32, offset: 20 },
    { name: 'b', type: matrixType(2, 2) },
  ]);
  expect(scalarLayout(type).map(({ offset }) => offset)).toEqual([20, 32, 36, 48, 52]);
});
