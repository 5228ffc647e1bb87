import {
  arrayOf,
  compute,
  f32,
  ivec2,
  program,
  storageBuffer,
  storageTexture2d,
  texture2d,
  uniformBlock,
  vec2,
  vec4,
} from 'mordant';
import { PROFILES, TARGETS } from '@mordant/targets';
import { expect, test } from 'vitest';
import { bundleOf, faultsOf, screen, variantOf } from '../../../../tests/support/shaders.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (values) => values.reduce((total, value) => total.add(value), vec4(0));

const sampling = (count, optionsOf = () => ({})) =>
  screen(({ uv }) => sum(times(count, (index) => texture2d(`t${index}`, optionsOf(index)).sample(uv))));
const withSamplers = (count) =>
  sampling(count, (index) => (index < 16 ? { anisotropy: index + 1 } : { filter: 'nearest' }));
const blocksOf = (count) =>
  times(count, (binding) => uniformBlock(`Block${binding}`, { group: 0, binding, fields: { value: vec4 } }).value);
const withBlocks = (count) => screen(() => sum(blocksOf(count)));
const withVertexBlocks = (count) =>
  program('test', {
    attributes: { at: vec4 },
    vertex: ({ attributes }) => ({ position: sum([attributes.at, ...blocksOf(count)]) }),
  });
// A float in an array takes a row of 16 bytes.
const withRows = (count) =>
  screen(() => vec4(uniformBlock('Rows', { group: 0, binding: 0, fields: { rows: arrayOf(f32, count) } }).rows.at(0)));
const named = (count, value) => Object.fromEntries(times(count, (index) => [`v${index}`, value]));
const withVaryings = (count) =>
  program('test', {
    vertex: () => ({ position: vec4(0), varyings: named(count, vec4(1)) }),
    fragment: ({ varyings }) => sum(Object.values(varyings)),
  });
const withAttributes = (count) =>
  program('test', {
    attributes: named(count, f32),
    vertex: ({ attributes }) => ({ position: sum(Object.values(attributes)) }),
  });
const withIndexedAttributes = (count) =>
  program('test', {
    attributes: named(count, f32),
    vertex: ({ attributes, vertexIndex, instanceIndex }) => ({
      position: sum([...Object.values(attributes), f32(vertexIndex), f32(instanceIndex)]),
    }),
  });
const withColors = (count) => screen(() => ({ colors: times(count, vec4) }));

const kernel = (definition) => compute('test', { workgroupSize: [1], main() {}, ...definition });
const withThreads = (count) => kernel({ workgroupSize: [count] });
const withDepth = (count) => kernel({ workgroupSize: [1, 1, count] });
const withSharedRows = (count) => {
  const output = storageBuffer('output', { element: vec4, length: 1, access: 'read-write' });
  return kernel({
    workgroup: { rows: arrayOf(vec4, count) },
    main: ({ workgroup }) => output.set(0, workgroup.rows.at(0).get()),
  });
};
const withStorageBuffers = (count) =>
  kernel({
    main: () =>
      void times(count, (index) =>
        storageBuffer(`b${index}`, { element: f32, length: 1, access: 'read-write' }).set(0, 1),
      ),
  });
const withStorageTextures = (count) =>
  kernel({
    main: () =>
      void times(count, (index) => storageTexture2d(`t${index}`, { format: 'r32float' }).store(ivec2(0), vec4(1))),
  });

const NAMES = [
  'metal-a8',
  'metal-a11',
  'metal-a13',
  'gles3',
  'webgpu',
  'webgpu-compatibility',
  'vulkan-android',
  'd3d11',
];

const on = (profile) => {
  const target = TARGETS.find((name) => profile in PROFILES[name]);
  return { targets: [target], profiles: { [target]: profile } };
};

const LIMITS = [
  ['textures', sampling, [31, 96, 128, 16, 16, 16, 16, 128]],
  ['samplers', withSamplers, [16, 16, 16, 16, 16, 16, 16, 16]],
  ['buffers', withBlocks, [31, 31, 31, 12, 12, 12, 12, 13]],
  // On Metal the vertex data takes one.
  ['buffers', withVertexBlocks, [30, 30, 30, 12, 12, 12, 12, 13]],
  ['bytes', withRows, [undefined, undefined, undefined, 1024, 4096, 1024, 1024, 4096]],
  ['varyings', withVaryings, [15, 31, 31, 15, 16, 15, 15, 31]],
  ['attribute', withAttributes, [31, 31, 31, 16, 16, 16, 16, 30]],
  ['attribute', withIndexedAttributes, [31, 31, 31, 16, 16, 14, 16, 30]],
  ['colour', withColors, [8, 8, 8, 4, 8, 4, 4, 8]],
  ['invocations', withThreads, [512, 1024, 1024, 128, 256, 128, 128, 1024]],
  ['invocations', withDepth, [undefined, undefined, undefined, 64, 64, 64, 64, 64]],
  ['workgroup memory', withSharedRows, [1022, 2048, 2048, 1024, 1024, 1024, 1024, 2048]],
  ['buffers', withStorageBuffers, [31, 31, 31, 4, 8, 8, 4, 8]],
  ['storage textures', withStorageTextures, [8, 8, 8, 4, 4, 4, 4, 8]],
];

test.each(
  LIMITS.flatMap(([word, declare, limits]) =>
    limits.flatMap((limit, index) => (limit === undefined ? [] : [[word, NAMES[index], limit, declare]])),
  ),
)('%s on %s: %i fit, and one more does not', (word, profile, limit, declare) => {
  expect(faultsOf(() => declare(limit), on(profile))).toEqual([]);
  expect(faultsOf(() => declare(limit + 1), on(profile))).toContainEqual(
    expect.objectContaining({ code: 'platform-limit', message: expect.stringContaining(word) }),
  );
});

/** Each only adds features to the first profile of its target. */
const LATER = ['gles31', 'gles32', 'gles32-vertex-storage', 'vulkan-android-2022'];

test.each(LATER)('%s has the limits of the first profile of its target', (profile) => {
  const limitsOn = (options) => variantOf(sampling(1), options).platforms[0].limits;
  expect(limitsOn(on(profile))).toEqual(limitsOn({ targets: on(profile).targets }));
});

test('those are all the profiles, and each target defaults to its smallest', () => {
  expect(Object.values(PROFILES).flatMap(Object.keys).toSorted()).toEqual([...NAMES, ...LATER].toSorted());
  expect(variantOf(sampling(1)).platforms.map(({ profile }) => profile)).toEqual([
    'metal-a8',
    'gles3',
    'webgpu-compatibility',
    'vulkan-android',
  ]);
});

test('Metal has no limit on the size of a block', () => {
  expect(faultsOf(() => withRows(4097), on('metal-a8'))).toEqual([]);
});

test('equal states share a sampler, so 17 textures fit Metal', async () => {
  const [pass] = (await bundleOf(sampling(17), 'msl')).manifest.shaders[0].variants[0].passes;
  expect(pass.samplers).toMatchObject([{ name: 'linearRepeat', slot: 0 }]);
  expect(pass.textures.map(({ slot }) => slot).toSorted((a, b) => a - b)).toEqual(times(17, (index) => index));
});

test("each of Metal's stages has its own 31 slots, and GL's stages never share a unit", async () => {
  const taps = (stage, count) => sum(times(count, (index) => texture2d(stage + index).sampleLevel(vec2(0), 0)));
  const declare = (count) =>
    program('test', { vertex: () => ({ position: taps('v', count) }), fragment: () => taps('f', count) });
  const slotsOn = async (target, count) =>
    (await bundleOf(declare(count), target)).manifest.shaders[0].variants[0].passes[0].textures.map(({ slot }) => slot);
  expect(Math.max(...(await slotsOn('msl', 31)))).toBe(30);
  expect(new Set(await slotsOn('glsl-es', 16)).size).toBe(32);
});
