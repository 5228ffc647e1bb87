import { base, material, param } from 'mordant';
import { commercialMaster, defaultEngine, dye } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { savePicture } from '../../tools/conformance/pictures.js';
import { Rigs } from '../../tools/conformance/rigs.js';
import { differences, testOnEveryRig } from '../support/conformance.js';
import { costumeScene } from '../support/costume.js';
import { DYE_TABLE } from '../support/dye-table.js';
import { solid } from '../support/textures.js';

test('the master material draws the same picture on every rig, and on a canvas', async () => {
  const scene = costumeScene(commercialMaster());
  const rigs = await Rigs.start();
  const [results] = await rigs.draw([scene]);
  const [{ webgl2: canvas }] = await rigs.draw([{ ...scene, format: 'canvas' }], ['webgl2']);
  await rigs.close();
  const pictures = { ...results, canvas };
  // Rasterisers differ on a few pixels of the outline, and in how they estimate a mip level.
  const toleranceOn = (rig) => ({ error: 1.5 / 255, outliers: /web|canvas|hlsl/.test(rig) ? 0.005 : 0 });
  expect(differences(pictures, scene, results.evaluator, toleranceOn)).toEqual({});
  expect(differences({ webgl2: results.webgl2 }, scene, results.webgpu, () => ({ error: 1.5 / 255 }))).toEqual({});
  for (const [rig, picture] of Object.entries(pictures)) await savePicture(`master-${rig}`, picture, scene);

  const [red, green, blue] = results.webgpu.subarray((25 * 256 + 110) * 4);
  expect(red, 'the top band is dyed red').toBeGreaterThan(2 * Math.max(green, blue));
});

const encode = (linear) => (linear <= 0.0031308 ? linear * 12.92 : 1.055 * linear ** (1 / 2.4) - 0.055);

function workingRgb([h, s, v]) {
  return [5, 3, 1].map((n) => {
    const k = (((n + h * 6) % 6) + 6) % 6;
    return v - v * s * Math.max(0, Math.min(k, 4 - k, 1));
  });
}

/** The real dye effect over a base that shows its albedo as it is. */
const albedoOnly = material('albedoOnly', {
  engine: defaultEngine({ output: 'linear' }),
  base: base('cloth', {
    params: { color: param.vec3([1, 1, 1]) },
    surface: ({ params }) => ({ albedo: params.color }),
    unlit: ({ surface }) => surface.albedo,
  }),
  effects: [dye()],
});

/** Two texels either side of the centre filter to exactly one half, which 8 bits cannot hold. */
const evenly = (channels) => ({
  width: 2,
  height: 1,
  levels: [
    Uint8Array.from([
      ...channels.map((value) => Math.ceil(value) * 255),
      ...channels.map((value) => Math.floor(value) * 255),
    ]),
  ],
});

function dyeing(name, color, regions, masks0, masks1, expected) {
  const scene = costumeScene(albedoOnly, { cloth: { color }, dye: { regions } }, 1);
  const attributes = {
    position: [-9, -9, 0, 9, -9, 0, 0, 9, 0],
    normal: Array(9).fill(1),
    uv: Array(6).fill(0.5),
    tangent: Array(12).fill(1),
  };
  const draws = [{ ...scene.draws[0], attributes, vertexCount: 3 }];
  return {
    name,
    scene: { ...scene, format: 'float', textures: { masks0, masks1 }, draws },
    expected: [...expected, 1],
    tolerance: { error: 2e-5 },
  };
}

describe('the dye effect', () => {
  testOnEveryRig([
    ...DYE_TABLE.map(({ color, hsv, mask, gradient, result }) => {
      const picked = workingRgb(hsv).map((channel) => Math.min(encode(channel), 1));
      return dyeing(
        `takes ${color} to ${result}`,
        color,
        [{ color: picked }],
        evenly([mask, 0, 0, 0]),
        evenly([0, 0, gradient, 0]),
        result,
      );
    }),
    dyeing(
      'gives white cloth the colour that was picked, in the last region',
      [1, 1, 1],
      [{}, {}, {}, {}, {}, { color: '#c2203c' }],
      solid(0, 0, 0, 0),
      solid(0, 1, 1, 0),
      [0.539_479, 0.014_444, 0.045_186],
    ),
  ]);
});
