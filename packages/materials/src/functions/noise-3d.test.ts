import { evaluate, tabulate, vec2, vec3, vec4 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { near } from '../../../../tests/support/patch.js';
import * as library from '../index.js';

const { cellNoise3d, fractalNoise3d, gradientNoise3d, hash3d, valueNoise3d } = library;

/** The paper's listing, in JavaScript's own 32-bit integers. */
function pcg3d(cell) {
  let bits = cell.map((component) => (Math.imul(component, 1_664_525) + 1_013_904_223) | 0);
  const stir = () =>
    bits.forEach((_, at) => (bits[at] = (bits[at] + Math.imul(bits[(at + 1) % 3], bits[(at + 2) % 3])) | 0));
  stir();
  bits = bits.map((component) => component ^ (component >>> 16));
  stir();
  return bits.map((component) => (component >>> 8) / 2 ** 24);
}

const at = (noise, point, options) => evaluate(() => noise(vec3(...point), options));

test.each([[[0, 0, 0]], [[1, 2, 3]], [[-7, 100_000, -1]]])('the hash of %j is pcg3d', (cell) => {
  expect(evaluate(hash3d, { cell })).toEqual(pcg3d(cell));
});

test('a quarter of the way along an edge, the far corner has the weight 53 / 512', () => {
  const weight = 53 / 512;
  for (const axis of [0, 1, 2]) {
    const moved = (distance) => [2, -3, 5].with(axis, [2, -3, 5][axis] + distance);
    const [here, there] = [pcg3d(moved(0)), pcg3d(moved(1))];
    const slopes = (here[axis] - 0.5) * 0.25 * (1 - weight) - (there[axis] - 0.5) * 0.75 * weight;
    expect([at(valueNoise3d, moved(0.25)), at(gradientNoise3d, moved(0.25))]).toEqual(
      near([here[0] * (1 - weight) + there[0] * weight, 0.5 + (slopes * 2) / 3], 6),
    );
  }
});

test('cell noise is the distance from the point of a cell, on either side of its wall', () => {
  const point = pcg3d([4, -2, 1]).map((offset, axis) => offset + [4, -2, 1][axis]);
  expect([0, 0.05, -0.05].map((step) => at(cellNoise3d, point.with(2, point[2] + step)))).toEqual(
    near([0, 0.05, 0.05]),
  );
});

test('two octaves have the weights 2/3 and 1/3', () => {
  const point = [0.3, 1.4, -2.2];
  const finer = point.map((component) => component * 2 + 17.31);
  expect(at(fractalNoise3d, point, { octaves: 2, noise: valueNoise3d })).toBeCloseTo(
    (2 * at(valueNoise3d, point) + at(valueNoise3d, finer)) / 3,
    4,
  );
});

describe.each(['valueNoise3d', 'gradientNoise3d', 'cellNoise3d', 'fractalNoise3d'])('%s', (name) => {
  const valuesOf = (shift, options) =>
    tabulate({ width: 32 }, ({ uv }) =>
      vec4(library[name](vec3(uv * 37.3 - 20, (uv.x - uv.y * 2) * 11.7) + vec3(...shift), options)),
    ).data.filter((_, index) => index % 4 === 0);
  function change(shift, options) {
    const [here, there] = [valuesOf([0], options), valuesOf(shift, options)];
    return Math.max(...here.map((value, index) => Math.abs(value - there[index])));
  }

  test('varies within 0 to 1, and has no jumps', () => {
    const values = valuesOf([0]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    expect([least >= 0, most <= 1, most - least > 0.2]).toEqual([true, true, true]);
    expect(change([0.01])).toBeLessThan(0.05);
  });

  test('repeats only when it has a period', () => {
    expect(change([-5, 3, 4], { period: [5, 3, 4] })).toBeLessThan(1e-3);
    expect(change([0, 0, 3], { period: [5, 3, 4] })).toBeGreaterThan(0.15);
  });
});

test('a period has one side, or one for each axis', () => {
  expect(() => at(valueNoise3d, [0], { period: [4, 4] })).toThrow('The number of sides in `period`');
  expect(() => evaluate(() => library.fractalNoise(vec2(0), { period: [4, 4, 4] }))).toThrow('The number of sides');
  expect(() => at(fractalNoise3d, [0], { period: 2.5 })).toThrow('`period`');
});
