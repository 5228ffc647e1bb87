import { f32, fullscreen, param, vec4, base, material, vec3 } from 'mordant';
import { commercialMaster, defaultEngine, dye, dyeColor, hsvToRgb } from 'mordant/materials';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { largestDifference, savePicture } from '../../tools/conformance/pictures.js';
import { costumeScene } from '../support/costume.js';
import { solid } from '../support/textures.js';

let browser;
beforeAll(async () => (browser = await BrowserRig.launch()));
afterAll(() => browser?.close());

const STEP = 1 / 255;

test('the master material draws the same picture on WebGL2, its canvas and WebGPU', async () => {
  const scene = costumeScene(commercialMaster());
  const pictures = {
    webgpu: await browser.webgpu(scene),
    webgl2: await browser.webgl2(scene),
    canvas: await browser.webgl2({ ...scene, format: 'canvas' }),
  };
  for (const [name, picture] of Object.entries(pictures)) savePicture(`master-${name}`, picture, scene);
  expect(largestDifference(pictures.webgl2, pictures.webgpu)).toBeLessThan(1.5 * STEP);
  // The canvas is rasterised the other way up, so a quad takes its mip level from its other row.
  const apart = pictures.canvas.filter((value, index) => Math.abs(value - pictures.webgpu[index]) > 1.5 * STEP);
  expect(apart.length / pictures.canvas.length).toBeLessThan(0.005);

  const [red, green, blue] = pictures.webgpu.subarray((25 * 256 + 110) * 4);
  expect(red, 'the top band is dyed red').toBeGreaterThan(2 * Math.max(green, blue));
});

test.each(['dye', 'silk', 'shine'])('the switch of %s changes the picture', async (effect) => {
  const shader = commercialMaster();
  const [on, off] = [
    await browser.webgpu(costumeScene(shader, {}, 64)),
    await browser.webgpu(costumeScene(shader, { [effect]: { enabled: false } }, 64)),
  ];
  expect(largestDifference(on, off)).toBeGreaterThan(20 * STEP);
});

const TABLE = [
  { color: [0.6, 0.5, 0.4], hsv: [0.6, 0.8, 0.9], mask: 1, gradient: 1, result: [0.10262, 0.26682, 0.51311] },
  { color: [0.02, 0.01, 0.01], hsv: [0.95, 0.7, 1], mask: 1, gradient: 1, result: [0.02104, 0.00631, 0.01073] },
  { color: [0, 0, 0], hsv: [0.33, 1, 1], mask: 1, gradient: 1, result: [0.00036, 0.01799, 0] },
  { color: [0.1, 0.12, 0.15], hsv: [-0.1, 1, 0.8], mask: 0.5, gradient: 0.5, result: [0.10694, 0.06, 0.10916] },
];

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

async function dyedPixel(api, color, regions, masks0, masks1) {
  const scene = costumeScene(albedoOnly, { cloth: { color }, dye: { regions } }, 1);
  const attributes = { position: [-9, -9, 0, 9, -9, 0, 0, 9, 0], normal: Array(9).fill(1), uv: Array(6).fill(0.5) };
  const draws = [{ ...scene.draws[0], attributes, vertexCount: 3 }];
  return (await browser[api]({ ...scene, format: 'float', textures: { masks0, masks1 }, draws })).subarray(0, 3);
}

describe.each(['webgl2', 'webgpu'])('on %s', (api) => {
  test.each(TABLE)('the dye effect takes $color to $result', async ({ color, hsv, mask, gradient, result }) => {
    const regions = [
      {
        color: workingRgb(hsv)
          .map(encode)
          .map((channel) => Math.min(channel, 1)),
      },
    ];
    const pixel = await dyedPixel(api, color, regions, evenly([mask, 0, 0, 0]), evenly([0, 0, gradient, 0]));
    expect(largestDifference(pixel, result)).toBeLessThan(2e-5);
  });

  test.each(TABLE.filter(({ mask }) => mask === 1))(
    '`dyeColor` and `hsvToRgb` take $color to $result',
    async ({ color, hsv, gradient, result }) => {
      const shader = fullscreen('formula', {
        params: { color: param.vec3(color), hsv: param.vec3(hsv) },
        fragment({ params }) {
          const curve = { gamma: f32(1.1), midpoint: f32(0.5), slope: f32(8), edgeMin: f32(0.02), edgeMax: f32(0.25) };
          return vec4(dyeColor(params.color, hsvToRgb({ hsv: vec3(params.hsv) }), f32(gradient), curve), 1);
        },
      });
      const pixel = await browser[api]({ width: 1, height: 1, draws: [{ shader }] });
      expect(largestDifference(pixel.subarray(0, 3), result)).toBeLessThan(2e-5);
    },
  );

  test('white cloth takes the colour that was picked, in the last region', async () => {
    const regions = [{}, {}, {}, {}, {}, { color: '#c2203c' }];
    const pixel = await dyedPixel(api, [1, 1, 1], regions, solid(0, 0, 0, 0), solid(0, 1, 1, 0));
    expect([...pixel].map((channel) => Math.round(255 * encode(channel)))).toEqual([0xc2, 0x20, 0x3c]);
  });
});
