import * as m from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { codeOf, faultsOf, screen } from '../../../../tests/support/shaders.js';

const sampling = (...textures) => screen(({ uv }) => textures.map((map) => map.sample(uv)).reduce((a, b) => a.add(b)));
const kernel = (main) => m.compute('test', { workgroupSize: [1], main });
const filled = (name) => m.bake(name, { width: 1, texel: () => m.vec4(1) }).texture;
const block = (options) =>
  m.uniformBlock('Host', { group: 0, binding: 0, fields: { color: m.vec4 }, ...options }).color;

// prettier-ignore
test.each([
  ['`neutral`', () => sampling(
    m.texture2d('map', { neutral: [1, 0, 0, 1] }),
    m.texture2d('map', { neutral: [0, 0, 1, 1] }),
  )],
  ['`neutral`', () => sampling(
    m.texture2d('map'),
    m.texture2d('map', { neutral: [0, 0, 1, 1] }),
  )],
  ['`colorSpace`', () => sampling(
    m.texture2d('map'),
    m.texture2d('map', { colorSpace: 'srgb' }),
  )],
  ['sampler state', () => sampling(
    m.texture2d('map'),
    m.texture2d('map', { wrap: 'mirror-repeat' }),
  )],
  ['the bake that fills them', () => sampling(
    m.texture2d('map'),
    filled('map'),
  )],
  ['`binding`', () => screen(() => block().add(
    m.uniformBlock('Host', { group: 0, binding: 1, fields: { color: m.vec4 } }).color,
  ))],
  ['`element`', () => {
    const floats = m.storageBuffer('data', { element: m.vec3, length: 1, access: 'read-write' });
    const integers = m.storageBuffer('data', { element: m.uvec3, length: 1, access: 'read-write' });
    return kernel(() => floats.set(0, m.vec3(integers.get(0))));
  }],
])('two declarations of one name that differ in %s are an error at both lines', (aspect, declare) => {
  const faults = faultsOf(declare);
  expect(faults).toMatchObject([{ code: 'duplicate-name', message: expect.stringContaining(`differ in ${aspect}.`) }]);
  const [{ position, notes }] = faults;
  expect([position, notes[0].position].map(({ file }) => file)).toEqual([import.meta.filename, import.meta.filename]);
  expect(position.line).not.toBe(notes[0].position.line);
});

test('two bakes of one name are an error, and two equal declarations are one texture', () => {
  expect(faultsOf(() => sampling(filled('map'), filled('map')))).toMatchObject([{ code: 'duplicate-name' }]);
  const equal = sampling(m.texture2d('map', { neutral: [1, 1, 1, 1] }), m.texture2d('map'));
  expect(faultsOf(() => equal)).toEqual([]);
});

test('a change to the list that `neutral` was given changes no texture', () => {
  const neutral = [1, 0, 0, 1];
  const first = m.texture2d('map', { neutral });
  neutral[0] = 0;
  expect(faultsOf(() => sampling(first, m.texture2d('map', { neutral })))).toMatchObject([{ code: 'duplicate-name' }]);
});

test('functions and structs that share a name stay apart, since no host binds them', async () => {
  const [double, halve] = [{ low: m.f32 }, { high: m.f32, low: m.f32 }].map((fields, index) => {
    const Pair = m.struct('Pair', fields);
    const scale = m.fn('scale', {
      params: { pair: Pair },
      returns: m.f32,
      body: ({ pair }) => pair.low.mul(index ? 0.5 : 2),
    });
    return (low) => scale({ pair: Pair(index ? { high: 9, low } : { low }) });
  });
  const shader = screen(({ uv }) => m.vec4(double(uv.x), halve(uv.x), 0, 1));
  expect([...render(shader, { width: 1 }).pixels]).toEqual([1, 0.25, 0, 1]);
  const declared = (await codeOf(shader, 'glsl-es')).match(/^(?:struct|float) \w+/gm) ?? [];
  expect([declared.length, new Set(declared).size]).toEqual([4, 4]);
});
