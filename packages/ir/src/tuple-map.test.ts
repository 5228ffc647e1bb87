import { expect, test } from 'vitest';
import { appendBits, TupleMap } from './tuple-map.js';
import { times } from './types.js';

test('equal tuples share an entry, even where there are enough for hashes to collide', () => {
  const map = new TupleMap<number>();
  const internAll = (first: number): number[] =>
    times(200_000, (index) => map.intern([index % 500, Math.floor(index / 500)], first + index));

  expect(internAll(0).every((entry, index) => entry === index)).toBe(true);
  expect(internAll(7).every((entry, index) => entry === index)).toBe(true);
});

test('bits tell apart what integers would not', () => {
  const map = new TupleMap<number>();
  const numbers = [0, -0, 0.5, -1, 2 ** 32 - 1];

  expect(numbers.map((number, index) => map.intern(appendBits([], [number]), index))).toEqual([0, 1, 2, 3, 4]);
});
