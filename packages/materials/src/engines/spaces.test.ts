/** The model's space, the camera's and the scene behind, in the default engine and the studio that fills its blocks. */

import { base, effect, material, sign, uniformBlock, vec2, vec3, vec4 } from 'mordant';
import { render } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, patch } from '../../../../tests/support/patch.js';
import { bundleOf } from '../../../../tests/support/shaders.js';
import { defaultEngine, pbr } from '../index.js';

const showing = (pick, engine = {}, rest = {}) =>
  linear(base('show', { surface: () => ({}), unlit: pick }), [], engine, rest);
const matrix = (scale, [x, y, z]) => [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1];
const at = ({ pixels, width }, column, row) => [...pixels.subarray(4 * (row * width + column)).subarray(0, 3)];

describe('on a skinned instance', () => {
  const options = [['skinning', 'instancing']];
  const drawn = (pick) =>
    colorOf(showing(pick, {}, { options }), {
      mesh: patch({ joints: [0, 0, 0, 0], weights: [1, 0, 0, 0] }),
      uniforms: {
        Draw: { model: matrix(2, [0.25, 0, 0]) },
        Instances: { transforms: [matrix(3, [0, 0.5, 0])] },
        Skin: { joints: [matrix(1, [0.125, 0, 0])] },
      },
    });

  test('`modelMatrix` has the instance and the model, and not the skin', () => {
    expect(drawn(({ modelMatrix }) => modelMatrix().mul(vec4(1, 0, 0, 1)).xyz)).toEqual(near([6.25, 1, 0]));
  });

  test('`objectPosition` is the point before all three', () => {
    expect(drawn(({ geometry }) => geometry.objectPosition)).toEqual(near([-1 / 6, -1 / 6, 0]));
  });
});

// Each stands at (4, 0, 0) and looks down -X, with planes at 1 and 9. `stored` is its depth buffer's value for a distance.
// prettier-ignore
const CAMERAS = {
  perspective: {
    viewProjection: [0, 0, -9 / 8, -1, 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 27 / 8, 4],
    stored: (distance) => (9 / 8) * (1 - 1 / distance),
  },
  'off-centre': {
    viewProjection: [-0.25, 0, -9 / 8, -1, 0, 2, 0, 0, -2, 0, 0, 0, 1, 0, 27 / 8, 4],
    stored: (distance) => (9 / 8) * (1 - 1 / distance),
  },
  orthographic: {
    viewProjection: [0, 0, -1 / 8, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 3 / 8, 1],
    stored: (distance) => (distance - 1) / 8,
  },
};

describe.each(Object.entries(CAMERAS))("with a scene's own %s camera", (_, { viewProjection, stored }) => {
  const uniforms = { Frame: { viewProjection, cameraPosition: [4, 0, 0] } };

  test('`viewMatrix` follows it', () => {
    const shader = showing(({ viewMatrix }) => viewMatrix().mul(vec4(1, 2, 3, 1)).xyz);
    expect(at(render(shader, { width: 1, uniforms }), 0, 0)).toEqual(near([-3, 2, -3]));
  });

  test('`sceneDepth` is a distance, with the first row at the top', () => {
    const data = [5, 6, 7, 8].flatMap((distance) => Array(4).fill(stored(distance)));
    const shader = showing(
      ({ sceneDepth }) => vec3(sceneDepth(vec2(0.9, 0.1)), sceneDepth(vec2(0.1, 0.9)), sceneDepth(vec2(7, 7))),
      { scene: true },
    );
    const textures = { sceneDepthMap: { width: 2, height: 2, data } };
    expect(at(render(shader, { width: 1, uniforms, textures }), 0, 0)).toEqual(near([6, 7, 8], 3));
  });
});

describe('a material that reads the scene', () => {
  const engine = defaultEngine({ scene: true });
  const glass = material('glass', { engine, base: base('b', { surface: () => ({}), unlit: (p) => p.sceneColor() }) });

  test("is not seen against the studio's wall if it only shows what is behind", () => {
    const [seen, wall] = ['sphere', patch({ half: 1e-4 })].map((mesh) => render(glass, { width: 16, mesh }));
    expect([...seen.pixels]).toEqual(near([...wall.pixels], 1.5));
    const [[topRed, , topBlue], [bottomRed, , bottomBlue]] = [at(seen, 8, 2), at(seen, 8, 13)];
    expect([topBlue > topRed, bottomRed > bottomBlue]).toEqual([true, true]);
  });

  test('has that wall behind it, further at the top', () => {
    const shader = showing(({ sceneDepth, viewDepth }) => vec3(sceneDepth(), viewDepth(), 0), { scene: true });
    const picture = render(shader, { width: 65, mesh: patch({ half: 2 }) });
    expect([at(picture, 32, 0), at(picture, 32, 64)]).toEqual([near([7, 4, 0], 1), near([5.2, 4, 0], 1)]);
  });

  test("is hidden where a scene's own depth is nearer", () => {
    const shader = showing(({ sceneColor, sceneDepth }) => sceneColor().mul(vec3(0, sign(sceneDepth()), 0)), {
      scene: true,
    });
    const sceneDepthMap = { width: 2, height: 1, data: [0.25, 0, 0, 0, 0.75, 0, 0, 0] };
    const drawn = drawPatch(shader, { width: 2, textures: { sceneColorMap: [1, 1, 0, 1], sceneDepthMap } });
    expect([drawn(0), drawn(1)]).toEqual([near([1, 1, 0, 1]), near([0, 1, 0, 1])]);
  });
});

test('`Camera` is bound only where it is read, and moves no texture', async () => {
  const engine = defaultEngine({ shadows: true, imageLighting: true, scene: true });
  const tint = effect('tint', { apply: ({ surface, viewDepth }) => void (surface.albedo = viewDepth()) });
  const [plain, reading] = await Promise.all(
    [[], [tint]].map(async (effects) => {
      const { manifest } = await bundleOf(material('test', { engine, base: pbr(), effects }), 'wgsl');
      return manifest.shaders[0].variants[0].passes[0];
    }),
  );
  expect([plain, reading].map(({ blocks }) => blocks.some(({ name }) => name === 'Camera'))).toEqual([false, true]);
  expect(reading.textures).toEqual(plain.textures);
});

test("an effect's own block takes its values from `uniforms`, and says which it lacks", () => {
  const weather = uniformBlock('Weather', { fields: { wind: vec3 } });
  const shader = showing(() => weather.wind);
  expect(colorOf(shader, { uniforms: { Weather: { wind: [1, 2, 3] } } })).toEqual([1, 2, 3]);
  expect(() => colorOf(shader)).toThrow('The uniform block Weather needs values for: wind');
});
