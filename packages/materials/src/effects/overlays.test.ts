import { effect, evaluateEffect, tabulate, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { colorOf, drawPatch, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { codeOf, codesOf, variantOf } from '../../../../tests/support/shaders.js';
import { overlays, unlit } from '../index.js';

/** Its colour is its coordinates. */
const map = { ...tabulate({ width: 64 }, ({ uv }) => vec4(uv, 0, 1)), mipmaps: [] };

const layered = (layer, values = {}, inputs = {}) =>
  evaluateEffect(overlays({ layers: { map: layer } }), {
    params: { layers: { map: values } },
    textures: { map },
    ...inputs,
  }).surface;

const sampledAt = (layer, values, geometry = { uv: [0.75, 0.5] }, time = 0) =>
  layered(layer, values, { geometry, time, viewport: [100, 50] }).albedo.slice(0, 2);

test.each([
  ['uv', [0.1, 0.2]],
  ['uv2', [0.3, 0.4]],
  ['screen', [0.25, 0.7]],
  ['worldXY', [0.6, 0.3]],
  ['worldXZ', [0.6, 0.8]],
  ['worldZY', [0.2, 0.3]],
])('the space %s', (space, expected) => {
  const geometry = { uv: [0.1, 0.2], uv2: [0.3, 0.4], fragCoord: [25, 35, 0, 1], position: [0.6, 0.7, 0.8] };
  expect(sampledAt({ space }, {}, geometry)).toEqual(near(expected));
});

test.each([
  ['turns anticlockwise', {}, { rotation: 90 }, [0.5, 0.75]],
  ['scales about its pivot', {}, { scale: [2, 1], pivot: [0.7, 0] }, [0.8, 0.5]],
  ['turns, then scales, then moves', {}, { rotation: 90, scale: [9, 0.4], offset: [0.1, 0.2] }, [0.6, 0.8]],
  ['scrolls', { scrolls: true }, { scroll: [0.125, -0.03125] }, [0.125, 0.40625]],
  ['scrolls across a mirror', { scrolls: true, outside: 'mirror' }, { scroll: [0.5, 0] }, [0.25, 0.5]],
  ['bulges', { warp: 'radial' }, { bulge: 8 }, [0.875, 0.5]],
  ['unrolls around its pivot', { warp: 'polar' }, { pivot: [0.75, 0.6] }, [0.25, 0.2]],
  ['mirrors', { outside: 'mirror' }, { offset: [0.5, 0] }, [0.75, 0.5]],
  ['clamps', { outside: 'clamp' }, { offset: [0.5, 0] }, [127 / 128, 0.5]],
  ['hides', { outside: 'hide' }, { offset: [0.5, 0] }, [1, 1]],
])('a layer %s', (_, layer, values, expected) => {
  expect(sampledAt(layer, values, undefined, 3)).toEqual(near(expected));
});

test('a polar warp is finite at its pivot, and has no seam under mipmaps', () => {
  const flat = (width, value) =>
    Array(4 * width * width)
      .fill(value)
      .map((channel, index) => (index % 4 === 3 ? 1 : channel));
  const textures = { map: { width: 4, height: 4, data: flat(4, 0), mipmaps: [flat(2, 1), flat(1, 1)] } };
  const shader = linear(unlit(), [overlays({ layers: { map: { warp: 'polar' } } })]);
  const at = drawPatch(shader, { width: 30, textures });
  expect([at(2, 14), at(2, 15)]).toEqual([
    [0, 0, 0, 1],
    [0, 0, 0, 1],
  ]);
  expect(sampledAt({ warp: 'polar', outside: 'clamp' }, {}, { uv: [0.5, 0.5] })).toEqual(near([0.5, 1 / 128]));
});

test('weights, opacity, alpha and a mask all scale the blend', () => {
  const inputs = {
    textures: { map: [0.5, 0.5, 0.5, 0.5] },
    masks: { worn: 0.5 },
    surface: { albedo: [0.8, 0.8, 0.8] },
  };
  expect(layered({ blend: 'multiply', mask: 'worn' }, { weight: [1, 0.5, 0], opacity: 0.5 }, inputs).albedo).toEqual(
    near([0.75, 0.775, 0.8]),
  );
  expect(layered({ mask: ({ uv }) => uv.x }, {}, { ...inputs, masks: {} }).albedo).toEqual(near([0.725, 0.725, 0.725]));
});

test('emission adds and passes 1, roughness takes red, and hue and ramp recolour', () => {
  const inputs = { textures: { map: [0.75, 0, 0, 1] }, surface: { emissive: [1, 1, 0] } };
  expect(layered({ target: 'emissive' }, { gain: 4 }, inputs).emissive).toEqual([4, 1, 0]);
  const glaring = { ...inputs, surface: { emissive: [4, 0, 0] } };
  expect(layered({ target: 'emissive', blend: 'screen' }, { gain: 4 }, glaring).emissive).toEqual([0, 0, 0]);
  expect(layered({ target: 'roughness' }, {}, inputs).roughness).toBe(0.75);
  expect(layered({ hueShift: true }, { hue: 1 / 3 }, inputs).albedo).toEqual(near([0, 0.75, 0]));
  const ramp = ['#000000', '#ff0000', '#0000ff'];
  expect(layered({ ramp }, {}, inputs).albedo).toEqual(near([0.5, 0, 0.5]));
  expect(layered({ ramp }, { ramp: ['#00ff00'] }, inputs).albedo).toEqual(near([0, 1, 0]));
});

test('layers blend in order', () => {
  const both = (layers) =>
    colorOf(linear(unlit(), [overlays({ layers })]), { textures: { red: [1, 0, 0, 1], blue: [0, 0, 1, 0.25] } });
  expect([both({ red: {}, blue: {} }), both({ blue: {}, red: {} })]).toEqual([
    [0.75, 0, 0.25],
    [1, 0, 0],
  ]);
});

const showNormal = effect('show', {
  finish({ surface, lit }) {
    lit.color = surface.normal;
  },
});

test('normals are reoriented, so that tilts add, and they turn with their layer', () => {
  const tilted = (degrees) => [Math.sin((degrees * Math.PI) / 180), 0, Math.cos((degrees * Math.PI) / 180)];
  const texel = (normal) => [...normal.map((value) => value / 2 + 0.5), 1];
  const shader = linear(unlit(), [
    overlays({ layers: { first: { target: 'normal' }, second: { target: 'normal', space: 'worldXY' } } }),
    showNormal,
  ]);
  const textures = { first: texel(tilted(20)), second: texel(tilted(30)) };
  const normal = (layers, options = {}) => colorOf(shader, { textures, params: { overlays: { layers } }, ...options });
  expect(normal({})).toEqual(near(tilted(50)));
  expect(normal({ first: { rotation: 90 }, second: { opacity: 0 } })).toEqual(near([0, tilted(20)[0], tilted(20)[2]]));
  expect(normal({}, { textures: { first: texel(unit([0, 1, 1])) }, mesh: patch({ tangent: [0, 0, 0, 0] }) })).toEqual(
    near(unit([0, 1, 1])),
  );
});

test('six layers take six samples in one pass, with no trigonometry or `fract` in the shader', async () => {
  const layers = Object.fromEntries([1, 2, 3, 4, 5, 6].map((index) => [`layer${index}`, {}]));
  const shader = linear(unlit(), [overlays({ layers })]);
  expect(variantOf(shader).samples).toEqual({ min: 0, max: 6 });
  expect(await codeOf(shader, 'glsl-es')).not.toMatch(/\b(sin|cos|fract)\(/);
  for (const wrong of [
    { ...layers, more: {} },
    {},
    { a: { blend: 'burn' } },
    { a: { target: 'normal', blend: 'add' } },
    { a: { ramp: ['#000'] } },
    { a: null },
    { a: { mask: 1 } },
    null,
  ])
    expect(codesOf(() => overlays({ layers: wrong }))).toEqual(['bad-option']);
});
