import { meshOf, render } from 'mordant/compiler';
import { defaultEngine } from 'mordant/materials';
import { expect, test } from 'vitest';
import { waterOn } from './water.js';

const water = waterOn(defaultEngine({ scene: true, output: 'linear' }));
const SIDE = 48;

const image = (texelAt: (column: number) => number[]) => ({
  width: SIDE,
  height: 1,
  data: Array.from({ length: SIDE }, (_, column) => texelAt(column)).flat(),
});

interface Bed {
  readonly depthAt?: (column: number) => number;
  readonly colorAt?: (column: number) => number[];
  readonly params?: object;
  readonly light?: number;
}

/** Looks straight down from 10 m on 16 m of sea, with north at the top. Unless it is lit, it shows only what comes from below. */
function draw({ depthAt = () => 2, colorAt = () => [1, 1, 1, 1], params = {}, light = 0 }: Bed) {
  const { pixels } = render(water, {
    width: SIDE,
    mesh: meshOf((u, v) => [20 * u - 10, 0, 20 * v - 10], 64, 64),
    params: { waves: { height: 0, ripples: 0 }, shallows: { caustics: 0, deep: '#000000' }, ...params },
    textures: {
      sceneColorMap: image(colorAt),
      sceneDepthMap: image((column) => [(10 + depthAt(column)) / 20, 0, 0, 0]),
    },
    uniforms: {
      Frame: {
        viewProjection: [1 / 8, 0, 0, 0, 0, 0, -1 / 20, 0, 0, -1 / 8, 0, 0, 0, 0, 0.5, 1],
        cameraPosition: [0, 1e4, 0],
        lightColor: [0, 0, 0],
        ambientColor: [light, light, light],
      },
      Camera: { viewMatrix: [1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, -10, 1] },
    },
  });
  return (column: number, channel = 0) =>
    Array.from({ length: SIDE }, (_, row) => pixels[4 * (row * SIDE + column) + channel]!);
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
const everywhere = (column: (index: number) => number[]) =>
  Array.from({ length: SIDE }, (_, index) => column(index)).flat();

test("light from the bed fades by Beer's law, on its way down and up", () => {
  const column = draw({ depthAt: (index) => (index < 24 ? 1 : 3) });
  for (const [channel, absorption] of [0.62, 0.125, 0.085].entries()) {
    expect(mean(column(8, channel))).toBeCloseTo(Math.exp(-2 * absorption), 3);
    expect(mean(column(40, channel))).toBeCloseTo(Math.exp(-6 * absorption), 3);
  }
});

test('foam lies along the shore, and not in deep water', () => {
  const column = draw({ depthAt: (index) => (index < 24 ? 0.03 : 2), colorAt: () => [0, 0, 0, 1], light: 1 });
  expect(mean(column(8))).toBeGreaterThan(0.6);
  expect(mean(column(40))).toBeLessThan(0.06);
});

test('foam lies on the crests of waves that break', () => {
  const shareOfFoam = (breaking: number) => {
    const column = draw({ colorAt: () => [0, 0, 0, 1], light: 1, params: { waves: { ripples: 0, breaking } } });
    return mean(everywhere(column).map((red) => Number(red > 0.4)));
  };
  expect(shareOfFoam(1)).toBe(0);
  expect(shareOfFoam(0.07)).toBeGreaterThan(0.01);
  expect(shareOfFoam(0.07)).toBeLessThan(0.15);
});

test('ripples bend an edge on the bed, but take nothing from what stands out of the water', () => {
  const params = { waves: { height: 0 }, shallows: { caustics: 0, refraction: 4, absorption: [0, 0, 0] } };
  // Colour is filtered and depth is not, so the red starts one texel inside the edge.
  const beside = (depth: number) =>
    draw({ depthAt: (index) => (index < 24 ? 2 : depth), colorAt: (index) => [Number(index > 24), 0, 0, 1], params })(
      23,
    );
  expect(Math.max(...beside(2))).toBeGreaterThan(0.5);
  expect(Math.max(...beside(-1))).toBe(0);
});
