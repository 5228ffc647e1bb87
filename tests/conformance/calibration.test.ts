import { expect, test } from 'vitest';
import { measurePairs, rankCorrelation } from '../../tools/bench/calibration/calibrate.js';

test("the report's estimates rank shaders as a real compiler's counts do", async () => {
  const pairs = await measurePairs();
  expect(pairs.length).toBeGreaterThanOrEqual(30);
  expect(rankCorrelation(pairs, 'instructions')).toBeGreaterThanOrEqual(0.9);
  expect(rankCorrelation(pairs, 'registers')).toBeGreaterThanOrEqual(0.8);
});

test("the correlation is Spearman's, with ties sharing their ranks", () => {
  const of = (counts) =>
    rankCorrelation(
      counts.map((registers, index) => ({ estimated: { registers: index }, counted: { registers } })),
      'registers',
    );
  expect([of([1, 10, 1000]), of([3, 2, 1]), of([1, 3, 2])]).toEqual([1, -1, 0.5].map((value) => expect.closeTo(value)));
  expect(of([1, 1, 2])).toBeCloseTo(Math.sqrt(0.75));
});
