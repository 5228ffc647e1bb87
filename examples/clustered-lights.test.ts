import { dispatch, render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { binLamps, clearClusters, clusters, lampLit, SIDE } from './clustered-lights.js';

/** Lamps of many colours on a spiral around the unit sphere, eight floats each. */
const spiral = (count: number, range: number) =>
  Array.from({ length: count }, (_, n) => {
    const [y, angle] = [(2 * n + 1) / count - 1, 2.4 * n];
    const ring = Math.sqrt(1 - y * y);
    const position = [ring * Math.cos(angle), y, ring * Math.sin(angle)].map((part) => 1.15 * part);
    return [...position, range, ...[0, 2, 4].map((phase) => 3 + 3 * Math.cos(n + phase)), 0];
  });

const WORDS = clusters.stride / 4;

function bin(lamps: number[][]) {
  // What an earlier frame left must not count.
  const storageBuffers = {
    lamps: Float32Array.from(lamps.flat()),
    clusters: new Uint32Array(SIDE ** 3 * WORDS).fill(5),
  };
  dispatch(clearClusters, { workgroups: [SIDE ** 3 / 64], storageBuffers });
  dispatch(binLamps, { workgroups: [Math.ceil(lamps.length / 64)], storageBuffers });
  return storageBuffers;
}

const countsOf = (words: Uint32Array) => words.filter((_, index) => index % WORDS === 0);

test('a pixel gets the light of every lamp, though it visits few of them', () => {
  const lamps = spiral(90, 0.4);
  const storageBuffers = bin(lamps);
  expect(Math.max(...countsOf(storageBuffers.clusters))).toBeLessThan(lamps.length / 4);

  // Light adds up, so three pictures in which every cluster lists 30 lamps make the picture with no culling.
  const thirds = [0, 30, 60].map((first) => {
    const everywhere = storageBuffers.clusters.map((_, index) => (index % WORDS ? first + (index % WORDS) - 1 : 30));
    return render(lampLit, { width: 24, storageBuffers: { ...storageBuffers, clusters: everywhere } }).pixels;
  });
  const { pixels } = render(lampLit, { width: 24, storageBuffers });
  const errors = pixels.map((value, index) =>
    index % 4 === 3 ? 0 : thirds.reduce((rest, third) => rest - third[index]!, value),
  );
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(1e-4);
  expect(pixels.filter((value, index) => index % 4 < 3 && value > 0.05).length).toBeGreaterThan(300);
});

test('a full cluster drops lamps, and leaves its neighbours alone', () => {
  const crowd = Array.from({ length: 40 }, () => [0.1, 0.1, 0.1, 0.01, 1, 1, 1, 0]);
  expect([...countsOf(bin(crowd).clusters)].filter((count) => count > 0)).toEqual([40]);
});
