import { ShaderError } from '@mordant/ir';
import { describe, expect, test } from 'vitest';
import {
  bake,
  dFdx,
  discard,
  effect,
  evaluate,
  evaluateEffect,
  f32,
  i32,
  lookupTable,
  param,
  sin,
  texture2d,
  uniformBlock,
  vec2,
  vec3,
  vec4,
  when,
} from '../index.js';

const image = texture2d('image');

function faultOf(run) {
  try {
    run();
  } catch (error) {
    if (error instanceof ShaderError) return error.diagnostics[0];
    throw error;
  }
  throw new Error('It was accepted.');
}

describe('a bake', () => {
  test('gives each texel its place, its level and the parameters', () => {
    const { data, mipmaps } = bake('places', {
      dimension: '2d-array',
      width: 2,
      height: 1,
      layers: 2,
      mipmaps: 'computed',
      params: { lift: param.float(0) },
      texel: ({ uv, layer, level, params }) => vec4(uv.x, f32(layer), f32(level), params.lift),
    }).evaluate({ params: { lift: 7 } });
    expect([...data]).toEqual([0.25, 0, 0, 7, 0.75, 0, 0, 7, 0.25, 1, 0, 7, 0.75, 1, 0, 7]);
    expect([...mipmaps[0]]).toEqual([0.5, 0, 1, 7, 0.5, 1, 1, 7]);
  });

  test('reads a larger texture from the mip level of its own size', () => {
    const data = new Float32Array(4 * 64).fill(64, 0, 4);
    const shrunk = bake('shrunk', { width: 1, texel: ({ read }) => read(image) });
    expect([...shrunk.evaluate({ textures: { image: { width: 8, height: 8, data } } }).data]).toEqual([1, 1, 1, 1]);
  });

  test('into a cube is read back along the direction that it was given', () => {
    const cube = bake('cube', { dimension: 'cube', width: 16, texel: ({ direction }) => vec4(direction(), 1) });
    const textures = { cube: cube.evaluate() };
    for (const direction of [
      [0.8, 0.36, -0.48],
      [-0.36, -0.8, 0.48],
      [0.48, -0.36, -0.8],
    ])
      expect(evaluate(() => cube.texture.sampleLevel(vec3(...direction), 0).xyz, { textures })).toEqual(
        direction.map((part) => expect.closeTo(part, 1.7)),
      );
  });

  test.each([
    [{ width: 0 }, '`width` cannot be 0'],
    [{ layers: 2 }, 'has no `layers`'],
    [{ dimension: '3d' }, '`layers` cannot be undefined'],
    [{ dimension: '3d', layers: 2, mipmaps: 'averaged' }, '`mipmaps` of a 3d bake'],
    [{ dimension: 'cube', height: 2 }, 'square'],
    [{ format: 'r8' }, '`format`'],
    [{ texture: { colorSpace: 'srgb' } }, 'no option `colorSpace`'],
    [{ texel: ({ uv }) => uv }, 'The result of `texel`'],
    [{ texel: ({ uv }) => image.sample(uv) }, 'samples `image` at a level that depends on the neighbouring pixels'],
    [{ texel: ({ read }) => read(texture2d('faulty')) }, 'reads a texture of its own name'],
  ])('refuses %o at a line of the author', (options, message) => {
    const fault = faultOf(() => bake('faulty', { width: 4, texel: () => vec4(1), ...options }).evaluate());
    expect(fault.message).toContain(message);
    expect(fault.position.file).toMatch(/bake\.test\.ts$/);
  });
});

describe('a lookup table', () => {
  const tableOf = (body, inputs = { x: {} }) => lookupTable('table', { inputs, returns: f32, body });
  const lookUp = (table, inputs) => evaluate(() => table.lookup(inputs), { textures: { table: table.evaluate() } });

  test.each([1, 2, 3])('of %i inputs is exact for a linear function, and clamps', (count) => {
    const names = ['x', 'y', 'z'].slice(0, count);
    const each = (value) => Object.fromEntries(names.map((name, index) => [name, value(index)]));
    const table = tableOf(
      (inputs) => names.reduce((sum, name, index) => sum.add(inputs[name].mul(10 ** index)), f32(0)),
      each((index) => ({ min: -1, max: 3, size: 3 + index })),
    );
    const ones = Number('1'.repeat(count));
    for (const [input, seen] of [
      [-1, -1],
      [0.3, 0.3],
      [3, 3],
      [9, 3],
    ])
      expect(
        lookUp(
          table,
          each(() => input),
        ),
      ).toBeCloseTo(seen * ones, 3);
  });

  test('measures the error that theory gives for a parabola', () => {
    const { error } = tableOf(({ x }) => x.mul(x), { x: { size: 5 } }).tryTable();
    const step = 1 / 4;
    expect(error.largest).toBeCloseTo(step ** 2 / 4, 4);
    expect(error.mean).toBeCloseTo(step ** 2 / 6, 4);
  });

  const frame = uniformBlock('Frame', { group: 0, binding: 0, fields: { time: f32 } });

  test.each([
    ['takes `dFdx`', ({ x }) => dFdx(x)],
    ['samples `image`', ({ x }) => image.sample(vec2(x)).r],
    ['discards', ({ x }) => (when(x.gt(0.5), discard), x)],
    ['reads `time` of the block `Frame`', ({ x }) => x.add(frame.time)],
  ])('is refused where it is called if it %s', (message, body) => {
    const table = tableOf(body);
    expect(faultOf(() => evaluate(() => table.lookup({ x: 0 }))).message).toContain(`Table \`table\` ${message}`);
  });

  test.each([
    ['`facing`', ({ params }) => sin(sin(params.power).named('facing'))],
    ['`power`', ({ params }) => params.power],
    ['`image`', ({ uv }) => image.sample(uv).r.mul(2)],
  ])('names %s, which it takes from the shader around it', (name, capture) => {
    const leaky = effect('leaky', {
      params: { power: param.float(1) },
      apply(context) {
        const captured = capture(context);
        tableOf(({ x }) => x.mul(captured));
      },
    });
    expect(faultOf(() => evaluateEffect(leaky)).message).toContain(`reads ${name} from the shader around it`);
  });

  test.each([
    [{ inputs: {} }, 'cannot have 0 inputs'],
    [{ inputs: { a: {}, b: {}, c: {}, d: {} } }, 'cannot have 4 inputs'],
    [{ inputs: { x: { max: Infinity } } }, 'cannot run from 0 to Infinity'],
    [{ inputs: { x: { size: 1 } } }, 'The size of `x`'],
    [{ returns: i32 }, 'cannot hold i32'],
  ])('refuses %o', (options, message) => {
    const declare = () => lookupTable('table', { inputs: { x: {} }, returns: f32, body: () => 0, ...options });
    expect(faultOf(declare).message).toContain(message);
  });
});

test('eight bits clamp a texel before it is averaged', () => {
  const texel = ({ position }) => vec4(position.x.mul(8).sub(3));
  const { data, mipmaps } = bake('bright', { width: 2, height: 1, format: 'rgba8unorm', texel }).evaluate();
  expect([data[0], data[4], mipmaps[0][0]]).toEqual([0, 1, 0.5]);
});
