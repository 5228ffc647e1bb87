import { material, texture2d } from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { colorOf, linear, near, ORTHOGRAPHIC } from '../../../../tests/support/patch.js';
import { codeOf, variantOf } from '../../../../tests/support/shaders.js';
import { toon } from '../index.js';

const shader = linear(toon());
const SHADOW = { shadowColor: '#000080', rimStrength: 0 };
const BLUE = 0.21586;
const towards = (cosine) => [Math.sqrt(1 - cosine ** 2), 0, cosine];

test.each([1, 2, 3, 4, 5, 6])('%s bands run evenly from the shadow colour to full light', (bands) => {
  const levelAt = (halfLambert) =>
    colorOf(shader, {
      frame: { lightDirection: towards(2 * halfLambert - 1) },
      params: { toon: { ...SHADOW, bands } },
    });
  for (let band = 0; band < bands; band++) {
    const level = bands === 1 ? 1 : band / (bands - 1);
    for (const within of [0.05, 0.95])
      expect(levelAt((band + within) / bands)).toEqual(near([level, level, BLUE + (1 - BLUE) * level]));
  }
  expect(levelAt(1)).toEqual(near([1, 1, 1]));
});

test('a cast shadow has the shadow colour, also beside point lights', () => {
  for (const pointLights of [false, true]) {
    const options = {
      frame: { shadowMatrix: ORTHOGRAPHIC },
      textures: { shadowMap: [0, 0, 0, 0] },
      params: { toon: SHADOW },
    };
    expect(colorOf(linear(toon(), [], { shadows: true, pointLights }), options)).toEqual(near([0, 0, BLUE]));
  }
});

test('the rim is there without any light', () => {
  const options = { frame: { lightColor: 0, cameraPosition: towards(0.5) }, params: { toon: { rimStrength: 2 } } };
  expect(colorOf(shader, options)).toEqual(near([0.25, 0.25, 0.25]));
});

test('its surface has no loop, no branch and two samples', async () => {
  const textured = linear(
    toon({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }), normal: texture2d('normal') }),
  );
  expect(variantOf(textured).samples).toEqual({ min: 2, max: 2 });
  expect(await codeOf(textured, 'glsl-es')).not.toMatch(/\b(if|for|while)\b/);
});

test.each([
  ['world', 0.25, 1, [9, 9]],
  ['world', 0.25, 0.5, [9, 9]],
  ['screen', 5, 1, [5, 5]],
  ['screen', 5, 0.5, [5, 5]],
])(
  'a %s outline of %s around a ball of radius %s is as wide across as down',
  (outline, outlineWidth, radius, widths) => {
    const [width, height] = [160, 96];
    const { pixels } = render(linear(toon({ outline })), {
      width,
      height,
      params: { toon: { outlineWidth, outlineColor: '#ff0000' } },
      uniforms: {
        // A unit is 36 pixels, and w is 2.
        Frame: { viewProjection: [144 / width, 0, 0, 0, 0, 144 / height, 0, 0, 0, 0, -0.5, 0, 0, 0, 1, 2] },
        Draw: { model: [radius, 0, 0, 0, 0, radius, 0, 0, 0, 0, radius, 0, 0, 0, 0, 1] },
      },
    });
    const redAmong = (count, pixelAt) =>
      Array.from({ length: count }, (_, step) => pixelAt(step)).filter(
        (pixel) => pixels[4 * pixel] === 1 && pixels[4 * pixel + 1] === 0,
      ).length;
    expect([
      redAmong(width / 2, (x) => (height / 2) * width + x),
      redAmong(height / 2, (y) => y * width + width / 2),
    ]).toEqual(widths);
  },
);

test('in half precision it stays within 2 steps of 255', () => {
  const params = { toon: { color: '#d09a41' } };
  const [full, half] = [false, true].map(
    (rounds) => render(material('test', { base: toon() }), { width: 32, params, half: rounds }).pixels,
  );
  const largest = Math.max(...full.map((value, index) => Math.abs(value - half[index])));
  expect(largest).toBeGreaterThan(0);
  expect(largest).toBeLessThan(2 / 255);
});

test('a blended surface is not covered by its own outline', () => {
  const centre = (options) => render(linear(toon(options)), { width: 1 }).pixels;
  expect(centre({ alpha: 'blend' })).toEqual(centre({ outline: 'none' }));
});
