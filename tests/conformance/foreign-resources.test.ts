/** Foreign shaders whose resources or numbers some target lacks, so that the importer must respell them. */

import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { drawable, imported } from '../support/foreign.js';

/** An image of one row in each layer, from the red of each texel in 255ths. */
const rowsOf = (...layers) => ({
  width: layers[0].length,
  height: 1,
  layers: layers.length,
  levels: [Uint8Array.from(layers.flat().flatMap((red) => [red, 0, 0, 255]))],
});

const vulkan = (declarations, body) =>
  imported(
    'a.frag',
    `#version 450
    #extension GL_EXT_nonuniform_qualifier : enable
    layout(location = 0) out vec4 color;
    ${declarations}
    void main() { int x = int(gl_FragCoord.x); ${body} }`,
  );

const RAMP = { width: 4, height: 1, levels: [[10, 20, 30, 40], [50, 60], [70]].map((reds) => rowsOf(reds).levels[0]) };

const MAPS = { maps_0: rowsOf([10, 10]), maps_1: rowsOf([20, 20]), maps_2: rowsOf([30, 30]) };

const HALF_VARYINGS = `enable f16;
  struct Varyings { @builtin(position) at: vec4f, @location(0) shade: vec2h }
  @vertex fn corner(@builtin(vertex_index) i: u32) -> Varyings {
    return Varyings(vec4f(vec2f(vec2(i & 1, i >> 1)) * 4 - 1, 0.5, 1), vec2h(0.25, f16(2048.5 + f32(i >> 2))));
  }
  @fragment fn paint(in: Varyings) -> @location(0) vec4h { return vec4h(in.shade, in.shade / 2); }`;

describe('drawn on every rig', () => {
  const draw = (name, shader, width, textures, expected, vertex?) => ({
    name,
    scene: sceneOf(drawable(shader, vertex), width, 1, { textures }),
    expected,
    tolerance: { error: 0.01 },
  });
  testOnEveryRig([
    draw(
      '1D textures and their arrays',
      vulkan(
        'layout(set = 0, binding = 0) uniform sampler1D ramp; layout(set = 0, binding = 1) uniform sampler1DArray ramps;',
        `float u = (float(x) + 0.5) / 4.0;
        color = 255.0 * vec4(texture(ramp, u).r, textureLodOffset(ramp, u, 0.0, 2).r, texelFetch(ramps, ivec2(x, 1), 0).r, 0);
        color.a = float(100 * textureSize(ramp, 0) + 10 * textureSize(ramps, 0).x + textureSize(ramps, 0).y);`,
      ),
      2,
      { ramp: rowsOf([10, 20, 30, 40]), ramps: rowsOf([1, 2], [3, 4], [5, 6]) },
      [10, 30, 3, 423, 20, 40, 4, 423],
    ),
    draw(
      'an array of textures, by a constant, by a counter and by an index for each pixel, which is clamped',
      vulkan(
        `layout(set = 0, binding = 0) uniform sampler2D maps[3];
        float last(sampler2D list[3]) { return texture(list[2], vec2(0.5)).r; }`,
        `color = vec4(last(maps), 0, texture(maps[nonuniformEXT(x)], gl_FragCoord.xy).r, texelFetch(maps[x - 1], ivec2(0), 0).r);
        for (int i = 0; i < 3; i++) color.g += float(i + 1) * texture(maps[i], vec2(0.5)).r;
        color *= 255.0;`,
      ),
      4,
      MAPS,
      [30, 140, 10, 10, 30, 140, 20, 10, 30, 140, 30, 20, 30, 140, 30, 30],
    ),
    draw(
      '1D textures, projected, with an offset and with gradients',
      vulkan(
        'layout(set = 0, binding = 0) uniform sampler1D ramp;',
        `color = 255.0 * vec4(textureProj(ramp, vec2(1.25, 2)).r, textureProj(ramp, vec4(1.5, 9, 9, 4)).r,
          texelFetchOffset(ramp, x + 1, 0, 2).r, textureGrad(ramp, 0.75, 0.5, 0.0).r);`,
      ),
      1,
      { ramp: RAMP },
      [30, 20, 40, 60],
    ),
    draw(
      'an index that differs between neighbours leaves the mip level right',
      vulkan(
        'layout(set = 0, binding = 0) uniform sampler1D maps[2];',
        `float u = 0.5 * gl_FragCoord.x;
        color = 255.0 * vec4(texture(maps[nonuniformEXT(x)], u).r, texture(maps[nonuniformEXT(x)], u, 1.0).r, texture(maps[x], u).r, 0);
        color.a = float(textureSize(maps[x], 1));`,
      ),
      2,
      { maps_0: RAMP, maps_1: RAMP },
      [50, 70, 50, 2, 60, 70, 60, 2],
    ),
    draw(
      "WGSL's 1D textures and arrays of textures",
      imported(
        'a.wgsl',
        `@group(0) @binding(0) var ramp: texture_1d<f32>;
        @group(0) @binding(1) var maps: binding_array<texture_2d<f32>, 3>;
        @group(0) @binding(2) var linear: sampler;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
          let reds = vec3(textureSample(ramp, linear, at.x / 4).r, textureLoad(ramp, 3, 0).r, textureSample(maps[2 * u32(at.x)], linear, at.xy).r);
          return vec4(255 * reds, f32(textureDimensions(ramp)));
        }`,
      ),
      2,
      { ...MAPS, ramp: rowsOf([10, 20, 30, 40]) },
      [10, 40, 10, 4, 20, 40, 30, 4],
    ),
    draw(
      'halves as varyings and as a colour',
      imported('a.wgsl', HALF_VARYINGS, { entry: 'paint' }),
      1,
      undefined,
      [0.25, 2048, 0.125, 1024],
      imported('a.wgsl', HALF_VARYINGS, { entry: 'corner' }),
    ),
  ]);
});

const kernel = (declarations, body) =>
  imported(
    'a.comp',
    `#version 450
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #extension GL_EXT_shader_16bit_storage : require
    layout(local_size_x = 4) in;
    ${declarations}
    void main() { uint i = gl_LocalInvocationIndex; ${body} }`,
  );

const KERNELS = [
  {
    name: 'neighbours write the halves of one word',
    shader: kernel(
      'layout(binding = 0) buffer Shorts { uint16_t count; int16_t items[]; } shorts;',
      'shorts.items[i] *= int16_t(-2); if (i == 0u) shorts.count = uint16_t(shorts.items.length());',
    ),
    // The items are 1, -3, 0x4001, 7 and 9.
    buffers: { shorts: Uint32Array.of(0x0001_0000, 0x4001_fffd, 0x0009_0007) },
    expected: { shorts: [0xfffe_0005, 0x7ffe_0006, 0x0009_fff2] },
  },
  {
    name: 'vectors of halves, at strides of 8 bytes',
    shader: kernel(
      'layout(binding = 0) buffer Halves { f16vec3 items[4]; } halves;',
      'if (i < 2u) halves.items[i] = halves.items[i].zxy * 2.0hf;',
    ),
    // 1, 2 and 0.5 are 0x3c00, 0x4000 and 0x3800. The padding must stay.
    buffers: { halves: Uint32Array.of(0x4000_3c00, 0xabcd_3800, 0x3800_3800, 0x1234_bc00, 0, 0, 0, 0) },
    expected: { halves: [0x4000_3c00, 0xabcd_4400, 0x3c00_c000, 0x1234_3c00, 0, 0, 0, 0] },
  },
  {
    name: 'atomics of both signs, in a buffer and in a struct of workgroup memory',
    shader: kernel(
      `layout(binding = 0) buffer Totals { uint sum; int least; uint swapped; uint bins; float weight; } totals;
      struct Tally { float weight; uint bins[2]; }; shared Tally tally;`,
      `if (i == 0u) tally = Tally(0.5, uint[](0u, 0u));
      barrier();
      atomicAdd(tally.bins[i / 3u], i + 1u);
      atomicAdd(totals.sum, i);
      atomicMin(totals.least, 1 - int(i));
      atomicCompSwap(totals.swapped, i + 5u, 40u + i);
      barrier();
      if (i == 0u) { totals.bins = 10u * tally.bins[0] + tally.bins[1]; totals.weight = tally.weight; }`,
    ),
    buffers: { totals: Uint32Array.of(100, 0, 7, 0, 0) },
    expected: { totals: [106, 2 ** 32 - 2, 42, 64, 0x3f00_0000] },
  },
  {
    name: "WGSL's atomics and halves",
    shader: imported(
      'a.wgsl',
      `enable f16;
      struct State { hits: atomic<u32>, won: u32, pair: vec2h }
      @group(0) @binding(0) var<storage, read_write> state: State;
      var<workgroup> most: atomic<i32>;
      @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
        atomicSub(&state.hits, 1);
        atomicMax(&most, i32(i) - 1);
        workgroupBarrier();
        if i == 0 { state.won = u32(atomicLoad(&most)); state.pair.yx = state.pair * 2; }
      }`,
    ),
    buffers: { state: Uint32Array.of(10, 0, 0x4000_3c00) },
    expected: { state: [6, 2, 0x4000_4400] },
  },
];

describe('dispatched', () => {
  let browser;
  beforeAll(async () => void (browser = await BrowserRig.launch()));
  afterAll(() => browser.close());

  describe.each(KERNELS)('$name', ({ shader, buffers, expected }) => {
    test.each(Object.keys(KERNEL_RIGS))('on %s', async (rig) => {
      const result = await KERNEL_RIGS[rig]({ shader, buffers, workgroups: [1, 1, 1] }, browser);
      expect(Object.fromEntries(Object.entries(result).map(([name, words]) => [name, [...words]]))).toEqual(expected);
    });
  });
});
