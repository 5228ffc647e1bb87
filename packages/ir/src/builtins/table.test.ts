import { expect, test } from 'vitest';
import { floatToHalfBits, halfBitsToFloat } from '../../../format/src/bits.js';
import { Builder, constant, matrixType, vectorType } from '../index.js';

const of =
  (scalar) =>
  (...components) =>
    constant(vectorType(scalar, components.length), components);
const [float, int, uint] = [of('f32'), of('i32'), of('u32')];
const matrix = (columns, rows, ...components) => constant(matrixType(columns, rows), components);

test.each([
  ['div', [int(-7, 7), int(2, -2)], [-3, -3]],
  ['mod', [int(-1, 1), int(3, -3)], [2, -2]],
  ['rem', [int(-1, 1), int(3, -3)], [-1, 1]],
  ['mod', [float(-1, -0.5), float(3, 1)], [2, 0.5]],
  ['rem', [float(-4), float(3)], [-1]],
  ['mul', [uint(65_537), uint(65_537)], [131_073]],
  ['add', [int(2 ** 31 - 1), int(1)], [-(2 ** 31)]],
  ['shiftRight', [int(-8), int(1)], [-4]],
  ['roundEven', [float(0.5, 1.5, 2.5, -2.5)], [0, 2, 2, -2]],
  ['cross', [float(1, 0, 0), float(0, 1, 0)], [0, 0, 1]],
  ['refract', [float(1, 0), float(0, 1), float(2)], [0, 0]],
  ['matrixMultiply', [matrix(3, 2, 1, 2, 3, 4, 5, 6), float(1, 10, 100)], [531, 642]],
  ['matrixMultiply', [float(1, 10), matrix(3, 2, 1, 2, 3, 4, 5, 6)], [21, 43, 65]],
  ['transpose', [matrix(3, 2, 1, 2, 3, 4, 5, 6)], [1, 3, 5, 2, 4, 6]],
  ['inverse', [matrix(2, 2, 1, 2, 3, 4)], [-2, 1, 1.5, -0.5]],
  ['determinant', [matrix(3, 3, 2, 0, 1, 1, 3, 2, 1, 1, 4)], [18]],
  ['packUnorm2x16', [float(1, 0.5)], [0x8000ffff]],
  ['unpackSnorm2x16', [uint(0x7fff8000)], [-1, 1]],
  ['packHalf2x16', [float(1, -2)], [0xc0003c00]],
])('%s of %j', (name, operands, expected) => {
  expect(new Builder().apply(name, ...operands).components).toEqual(expected);
});

test('every finite half survives a round trip, and rounding goes to even', () => {
  const finite = Array.from({ length: 0x10000 }, (_, bits) => bits).filter((bits) => (bits & 0x7c00) !== 0x7c00);
  expect(finite.filter((bits) => floatToHalfBits(halfBitsToFloat(bits)) !== bits)).toEqual([]);
  expect([2049, 2051, 65_520].map((value) => halfBitsToFloat(floatToHalfBits(value)))).toEqual([2048, 2052, Infinity]);
});
