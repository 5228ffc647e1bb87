import { bake, f32, lookupTable, param, texture2d, vec3, vec4 } from 'mordant';
import { bakedMakeup, environmentBakes, skinTable, splitSumTable } from 'mordant/materials';
import { computedLevelsOf, encodeTexels } from '@mordant/format';
import { describe, expect, test } from 'vitest';
import { layers } from '../../examples/makeup.js';
import { toImages } from '../../tools/conformance/cpu.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';

const SIDE = 4;

const images = Object.fromEntries(
  ['skin', ...Object.keys(layers)].map((name, layer) => {
    const byteAt = (_, index) => ((index + 3) * (layer + 5) * 37) % (index % 4 === 3 ? 128 : 256);
    return [name, { width: SIDE, height: SIDE, levels: [Uint8Array.from({ length: 4 * SIDE * SIDE }, byteAt)] }];
  }),
);

/** The odd sizes leave workgroups part empty. */
const CASES = [
  {
    baked: bake('layered', {
      dimension: '2d-array',
      width: 10,
      height: 3,
      layers: 3,
      format: 'rgba8unorm-srgb',
      mipmaps: 'computed',
      params: { gain: param.float(1) },
      texel: ({ params, uv, layer, level }) => vec4(uv.mul(params.gain), f32(layer).div(600), f32(level).add(1).div(5)),
    }),
    params: { gain: 0.5 },
  },
  {
    baked: lookupTable('volume', {
      inputs: { x: { size: 3 }, y: { min: -1, size: 9 }, z: { max: 2, size: 5 } },
      returns: vec3,
      body: ({ x, y, z }) => vec3(x.mul(x), y, z),
    }),
  },
  { baked: environmentBakes((direction) => direction.mul(0.4).add(0.5), { size: 8, samples: 16 }).specular },
  { baked: splitSumTable },
  { baked: skinTable },
  {
    baked: bakedMakeup('makeup', { baseColor: texture2d('skin', { colorSpace: 'srgb' }), layers, size: SIDE }),
    textures: images,
  },
].map((given) => ({ ...given, name: given.baked.name }));

/** What the kernel's target holds, and how far off it may be: a step of eight bits, or two of a half float below 2. */
const storedForm = (linear, format) =>
  format === 'rgba16float'
    ? { expected: linear, tolerance: 2 / 1024 }
    : { expected: Array.from(encodeTexels(linear, format), (byte) => byte / 255), tolerance: 1.01 / 255 };

describe.each(CASES)('the kernel of $name', ({ baked, params, textures = {} }) => {
  test.each(['gles', 'msl', 'hlsl'])('fills each level on %s as the CPU does', async (rig) => {
    const { data, mipmaps } = baked.evaluate({ params, textures: toImages(textures) });
    for (const { level, width, height } of computedLevelsOf(baked.bake)) {
      const { bakeTarget } = await KERNEL_RIGS[rig]({
        shader: baked,
        params,
        textures,
        workgroups: [Math.ceil(width / 8), Math.ceil(height / 8), baked.bake.layers],
        blocks: { BakeSlice: new Uint8Array(Int32Array.of(0, level, 0, 0).buffer) },
        images: { bakeTarget: { width, height, layers: baked.bake.layers } },
      });
      const { expected, tolerance } = storedForm([data, ...mipmaps][level], baked.bake.format);
      expect(bakeTarget).toHaveLength(expected.length);
      expect(Math.max(...bakeTarget.map((value, index) => Math.abs(value - expected[index])))).toBeLessThan(tolerance);
    }
  });
});
