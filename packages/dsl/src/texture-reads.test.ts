import * as m from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { faultsOf, screen, variantOf } from '../../../tests/support/shaders.js';

/** Texel `n`, counted along rows and then layers, holds `n`, `n + 100`, `n + 200` and `n + 300`, times `scale`. */
const numbered = (side, layers = 1, scale = 1) => ({
  width: side,
  height: side,
  layers,
  data: Array.from({ length: 4 * side * side * layers }, (_, index) => ((index >> 2) + 100 * (index & 3)) * scale),
});

/** What the shipped code gives, which must be what `evaluate` gives for the code as it was written. */
function read(compute, image) {
  const textures = { image };
  const shader = m.fullscreen('read', { platforms: ['webgpu'], fragment: () => m.vec4(compute()) });
  const shipped = [...render(shader, { width: 1, textures }).pixels];
  expect(m.evaluate(() => m.vec4(compute()), { textures })).toEqual(shipped);
  return shipped;
}

test('`gather` gives lower left, lower right, upper right and upper left, with the wrap and the offset', () => {
  const image = m.texture2d('image');
  expect(read(() => image.gather(m.vec2(0.25)), numbered(4))).toEqual([4, 5, 1, 0]);
  expect(read(() => image.gather(m.vec2(0.25), { component: 'b', offset: [2, 1] }), numbered(4))).toEqual([
    210, 211, 207, 206,
  ]);
  expect(read(() => image.gather(m.vec2(0)), numbered(4))).toEqual([3, 0, 12, 15]);
});

test('gathers of different channels stay apart, equal ones merge, and each is one sample', () => {
  const image = m.texture2d('image');
  const shader = m.fullscreen('gathers', {
    platforms: ['webgpu'],
    fragment: ({ uv }) =>
      image
        .gather(uv)
        .add(image.gather(uv, { component: 'g' }))
        .add(image.gather(uv)),
  });
  expect(variantOf(shader).samples).toEqual({ min: 2, max: 2 });
});

test('a depth is compared, or read as it is and never blended', () => {
  const depth = m.depthTexture2d('image');
  const image = numbered(2, 1, 1 / 4);
  expect(read(() => depth.fetch(m.ivec2(1, 9)), image)[0]).toBe(0.75);
  expect(read(() => depth.sample(m.vec2(0.6, 0.4)), image)[0]).toBe(0.25);
  expect(read(() => depth.sampleLevel(m.vec2(0.4, 0.6), 0), image)[0]).toBe(0.5);
  expect(read(() => depth.gather(m.vec2(0.5)), image)).toEqual([0.5, 0.75, 0.25, 0]);
  expect(read(() => depth.gatherCompare(m.vec2(0.5), 0.6), image)).toEqual([0, 1, 0, 0]);
  expect(read(() => depth.sampleCompare(m.vec2(0.5), depth.sample(m.vec2(0.6, 0.4))), image)[0]).toBe(0.75);
});

test('an array of cubes is read by direction and cube, and its last cube stands for those after it', () => {
  const probes = m.textureCubeArray('image', { mipmap: 'none' });
  const image = numbered(1, 12);
  expect(read(() => probes.sample(m.vec3(0, -1, 0), 0), image)[0]).toBe(3);
  expect(read(() => probes.sampleLevel(m.vec3(0, -1, 0), 7, 0), image)[0]).toBe(9);
  expect(read(() => probes.sample(m.vec3(1, 0, 1), 1), image)[0]).toBe(8);
  expect(read(() => m.f32(probes.layers()), image)[0]).toBe(2);
  expect(() => read(() => probes.sample(m.vec3(1), 0), numbered(1, 7))).toThrow('six square faces for each cube');
});

test('integers keep all 32 bits, and bytes are not scaled', () => {
  const ids = m.integerTexture2d('image', { type: m.u32 });
  const one = (data) => ({ width: 1, height: 1, data });
  const lowBits = () => ids.fetch(m.ivec2(0)).bitAnd(255);
  expect(read(lowBits, one(Uint32Array.of(2 ** 32 - 1, 2 ** 24 + 1, 2, 3)))).toEqual([255, 1, 2, 3]);
  expect(read(lowBits, one(Uint8Array.of(255, 1, 2, 3)))).toEqual([255, 1, 2, 3]);
  expect(() => read(lowBits, one([0.5, 0, 0, 0]))).toThrow('whole numbers from 0');
  const signed = m.integerTexture2dArray('image', { type: m.i32 });
  expect(read(() => signed.gather(m.vec2(0.5), 1), numbered(2, 2, -1))).toEqual([-6, -7, -5, -4]);
});

test('a mip level out of range is clamped', () => {
  const image = m.texture2d('image');
  const twoLevels = { ...numbered(4), mipmaps: [numbered(2, 1, 2).data] };
  expect(read(() => m.f32(image.levels()), twoLevels)[0]).toBe(2);
  expect(read(() => image.fetch(m.ivec2(3), 9), twoLevels)[0]).toBe(6);
  expect(read(() => image.fetch(m.ivec2(3), -1), twoLevels)[0]).toBe(15);
  expect(read(() => m.f32(image.size(9).x), twoLevels)[0]).toBe(2);
});

test.each([
  ['has no `sample`', () => m.integerTexture2d('t', { type: m.u32 }).sample(m.vec2(0))],
  ['has no `gather`', () => m.texture3d('t').gather(m.vec3(0))],
  ['has no `sampleBias`', () => m.depthTexture2d('t').sampleBias(m.vec2(0), 1)],
  ['has no `fetch`', () => m.textureCubeArray('t').fetch(m.ivec3(0), 0)],
  ['`component`', () => m.texture2d('t').gather(m.vec2(0), { component: 'x' })],
  ['component', () => m.depthTexture2d('t').gather(m.vec2(0), { component: 'g' })],
  ['offset', () => m.textureCube('t').gather(m.vec3(1), { offset: [1, 1] })],
  ['cannot hold f32', () => m.integerTexture2d('t', { type: m.f32 })],
  ['a texture of depths', () => m.checkTexture('`albedo`', m.depthTexture2d('t'), 'either')],
])("a wrong read is refused at the author's line: %s", (words, fragment) => {
  const [fault] = faultsOf(() => screen(fragment));
  expect(fault.message).toContain(words);
  expect(fault.position.file).toContain('texture-reads.test.ts');
});

test('`gather` gives the same on an engine whose host stores images bottom row first', () => {
  const host = m.uniformBlock('Host', { group: 0, binding: 0, fields: { isFlipped: m.f32 } });
  const image = m.texture2d('image');
  const engine = m.engine('flipping', {
    attributes: {},
    rowOrder: { maps: host.isFlipped, images: () => ({}) },
    vertex: ({ vertexIndex }) => ({
      position: m.array([m.vec3(-1, -1, 0), m.vec3(3, -1, 0), m.vec3(-1, 3, 0)]).at(vertexIndex),
      normal: m.vec3(0, 0, 1),
      tangent: m.vec4(1),
      uv: m.vec2(0.25),
    }),
    project: ({ position }) => m.vec4(position, 1),
    view: () => m.vec3(0, 0, 1),
    light: ({ surface }) => surface.albedo,
  });
  const base = m.base('gathering', { surface: ({ uv }) => ({ albedo: image.gather(uv, { offset: [0, 1] }).xyz }) });
  const shader = m.material('test', { engine, base, platforms: ['webgpu'] });
  const upright = numbered(4);
  const flipped = { ...upright, data: [3, 2, 1, 0].flatMap((row) => upright.data.slice(16 * row, 16 * row + 16)) };
  const colors = [upright, flipped].map((given, isFlipped) => {
    const { pixels } = render(shader, { width: 1, textures: { image: given }, uniforms: { Host: { isFlipped } } });
    return [...pixels.subarray(0, 3)];
  });
  expect(colors).toEqual([
    [8, 9, 5],
    [8, 9, 5],
  ]);
});
