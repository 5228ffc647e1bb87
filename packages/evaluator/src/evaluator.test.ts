import { dFdx, dFdy, fn, f32, loop, program, texture2d, variable, vec4, when } from 'mordant';
import { render } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { screen } from '../../../tests/support/shaders.js';
import { drawRecorded } from '../../../tools/conformance/cpu.js';
import { createImage } from './textures/image.js';

const channel = (pixels, index) => [...pixels].filter((_, position) => position % 4 === index);

test('derivatives are the differences within each 2×2 quad, also where the quad hangs over the edge', () => {
  const { pixels } = render(
    screen(({ fragCoord: { x, y } }) => vec4(dFdx(x.mul(x)), dFdy(x.mul(y)), 0, 0)),
    { width: 3, height: 1 },
  );
  expect([channel(pixels, 0), channel(pixels, 1)]).toEqual([
    [2, 2, 6],
    [0.5, 1.5, 2.5],
  ]);
});

test('in unoptimised IR, a pixel outside a branch helps through its variables, and keeps none of its stores', async () => {
  const doubled = fn('doubled', { params: { x: f32 }, returns: f32, body: ({ x }) => variable(x.mul(2)).get() });
  const shader = screen(({ fragCoord }) => {
    const slope = variable(-1);
    when(fragCoord.x.gt(1), () => slope.set(dFdx(doubled({ x: fragCoord.x }))));
    return vec4(slope.get());
  });
  expect(channel(await drawRecorded({ width: 2, height: 1, draws: [{ shader }] }), 0)).toEqual([-1, 2]);
});

test('a long shader is split into segments that carry their values across', () => {
  const shader = screen(({ fragCoord }) => {
    const total = variable(0);
    let value = fragCoord.x;
    for (let step = 0; step < 5000; step++) value = value.add(fragCoord.y);
    loop(2, () => total.set(total.get().add(value)));
    return vec4(total.get());
  });
  expect(channel(render(shader, { width: 2, height: 1 }).pixels, 0)).toEqual([5001, 5003]);
});

test('mipmaps average in linear light, down to one texel, also along odd sides', () => {
  const data = Uint8Array.from([0, 255, 255].flatMap((code) => [code, code, code, code]));
  const { levels } = createImage({ width: 3, height: 1, data }, '2d', 'srgb');
  expect(levels.map(({ width }) => width)).toEqual([3, 1]);
  expect([...levels[1].texels]).toEqual(Array(4).fill(Math.fround(2 / 3)));
});

test('triangles that share an edge through pixel centres cover each pixel once', () => {
  const shader = program('seam', {
    attributes: { position: vec4 },
    state: { blend: 'additive' },
    vertex: ({ attributes }) => ({ position: attributes.position }),
    fragment: () => vec4(1),
  });
  const position = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, -1],
    [1, 1],
    [-1, 1],
  ].flatMap((corner) => [...corner, 0, 1]);
  expect(channel(render(shader, { width: 4, mesh: { vertexCount: 6, attributes: { position } } }).pixels, 0)).toEqual(
    Array(16).fill(1),
  );
});

test('the stencil test and the depth bias decide which of two equal layers shows', () => {
  const layers = (state) =>
    program('layers', {
      state: { cull: 'none', ...state },
      vertex: ({ vertexIndex, instanceIndex }) => ({
        position: vec4(f32(vertexIndex.eq(1)).mul(4).sub(1), f32(vertexIndex.eq(2)).mul(4).sub(1), 1, 1),
        varyings: { layer: instanceIndex.add(1) },
      }),
      fragment: ({ varyings }) => vec4(varyings.layer),
    });
  const shown = (state) => render(layers(state), { width: 1, mesh: { vertexCount: 3, instanceCount: 2 } }).pixels[0];
  expect(shown({})).toBe(2);
  expect(shown({ stencil: { compare: 'equal', passOp: 'increment-clamp' } })).toBe(1);
  expect([
    shown({ depth: { compare: 'less' } }),
    shown({ depth: { compare: 'less' }, depthBias: { constant: -8 } }),
  ]).toEqual([0, 1]);
});

test('a name that is JavaScript never reaches the generated code', () => {
  const image = texture2d('"); throw new Error("ran', { neutral: [0.25, 0, 0, 0] });
  expect(
    render(
      screen(({ uv }) => image.sample(uv).named('}')),
      { width: 1 },
    ).pixels[0],
  ).toBe(0.25);
});
