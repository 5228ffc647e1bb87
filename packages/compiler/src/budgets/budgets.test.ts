import { arrayOf, effect, f32, material, program, texture2d, uniformBlock, vec2, vec4 } from 'mordant';
import { pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { bundleOf, codesOf, faultsOf, screen, variantOf } from '../../../../tests/support/shaders.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const sum = (values) => values.reduce((total, value) => total.add(value), vec4(0));

const layered = (count, rest) =>
  material('layered', {
    base: pbr({ baseColor: texture2d('baseColor') }),
    effects: times(count - 1, (index) => {
      const layer = texture2d(`layer${index}`);
      return effect(`overlay${index}`, {
        apply: ({ surface, uv }) => void (surface.albedo = surface.albedo.mul(layer.sample(uv).rgb)),
      });
    }),
    ...rest,
  });

describe('Texture-8', () => {
  test('eight textures fit', () => {
    expect(codesOf(() => layered(8))).toEqual([]);
  });

  test('a ninth fails, and each is listed with the block that brought it', () => {
    const [fault] = faultsOf(() => layered(9));
    expect(fault.message).toBe('`layered` binds 9 textures, but its budget is 8.');
    expect(fault.notes.map(({ message }) => message)).toEqual([
      '`baseColor` comes from pbr.',
      ...times(8, (index) => `\`layer${index}\` comes from overlay${index}.`),
    ]);
  });

  test('the budget can be changed, for a material or a tier, and the report says so', () => {
    expect(variantOf(layered(9, { budget: { textures: 9 } }))).toMatchObject({ materialTextures: 9, textureBudget: 9 });
    expect(faultsOf(() => layered(3, { tiers: { high: {}, low: { budget: { textures: 2 } } } }))).toMatchObject([
      { message: expect.stringContaining('Variant `low`') },
    ]);
  });

  test("it cannot lift a platform's limit", () => {
    expect(codesOf(() => layered(17, { budget: { textures: 99 } }))).toEqual(['platform-limit']);
  });

  test('a texture that no output needs is not bound', () => {
    const unused = effect('unused', { apply: ({ uv }) => void texture2d('unused').sample(uv) });
    expect(variantOf(material('test', { base: pbr(), effects: [unused] })).materialTextures).toBe(0);
  });
});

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
const withRows = (count) =>
  screen(() => uniformBlock('Rows', { group: 0, binding: 0, fields: { rows: arrayOf(vec4, count) } }).rows.at(0));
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
const withColors = (count) => screen(() => ({ colors: times(count, vec4) }));

test.each([
  ['textures', 'msl', 31, sampling],
  ['textures', 'glsl-es', 16, sampling],
  ['textures', 'wgsl', 16, sampling],
  ['textures', 'spirv', 16, sampling],
  ['samplers', 'msl', 16, withSamplers],
  ['buffers', 'msl', 31, withBlocks],
  ['buffers', 'msl', 30, withVertexBlocks],
  ['buffers', 'glsl-es', 12, withBlocks],
  ['buffers', 'wgsl', 12, withVertexBlocks],
  ['bytes', 'glsl-es', 1024, withRows],
  ['varyings', 'glsl-es', 15, withVaryings],
  ['attribute', 'wgsl', 16, withAttributes],
  ['colour', 'glsl-es', 4, withColors],
  ['colour', 'msl', 8, withColors],
])('%s on %s: %i fit, and one more does not', (word, target, limit, declare) => {
  expect(faultsOf(() => declare(limit), { targets: [target] })).toEqual([]);
  expect(faultsOf(() => declare(limit + 1), { targets: [target] })).toMatchObject([
    { code: 'platform-limit', message: expect.stringContaining(word) },
  ]);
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
