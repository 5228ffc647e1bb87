import { engine, evaluateEffect, material, texture2d, vec2, vec3, vec4 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { colorOf, linear, near, unit } from '../../../../tests/support/patch.js';
import { faultsOf, variantOf } from '../../../../tests/support/shaders.js';
import { dye, flow, glow, overlays, pbr, shine, silk, sway, unlit } from '../index.js';

const textures = { flowPattern: [1, 1, 1, 1], first: [1, 0, 0, 1] };

test.each([
  [dye(), { regions: [{ color: '#ff0000' }] }],
  [silk(), {}],
  [shine(), {}],
  [glow(), {}],
  [flow(), {}],
  [sway(), {}],
  [overlays({ layers: { first: { mask: 'first' } } }), {}],
])('$0.name does nothing when it is switched off, or outside its masks', (effect, params) => {
  const masks = Object.fromEntries(effect.summary.masks.map((name) => [name, 1]));
  const run = (inputs) =>
    evaluateEffect(effect, { textures, time: 0.3, geometry: { view: unit([1, 0, 1]) }, params, masks, ...inputs });
  const off = run({ params: { ...params, enabled: false } });
  expect(off).toMatchObject({
    surface: { albedo: [1, 1, 1], emissive: [0, 0, 0] },
    vertex: { position: [0, 0, 0] },
    lit: [0, 0, 0],
  });
  expect(run({ masks: {} })).toEqual(off);
  expect(run({})).not.toEqual(off);
});

describe('silk', () => {
  const shader = linear(pbr(), [silk()]);
  const lit = (direction, params = {}) =>
    colorOf(shader, {
      frame: { lightDirection: unit(direction), cameraPosition: direction },
      params: { pbr: { color: '#ff0000' }, silk: params },
      textures: { masks0: [1, 0, 0, 0] },
    });

  test('has a highlight in its own colour, which is narrow along the threads and wide across them', () => {
    const [along, across] = [lit([0.5, 0, 1]), lit([0, 0.5, 1])];
    expect(across[0]).toBeGreaterThan(4 * along[0]);
    expect(across[0]).toBeGreaterThan(10 * across[1]);
  });

  test('turns its threads anticlockwise', () => {
    expect(lit([0.5, 0.5, 1], { threadAngle: 45 })).toEqual(near(lit([Math.SQRT1_2, 0, 1])));
  });
});

test('Shine begins past its threshold, and may lean on the mask of any effect', () => {
  const glint = (mask) =>
    evaluateEffect(shine(), {
      params: { color: '#ffffff', intensity: 2, power: 2 },
      masks: { silk: mask },
      geometry: { view: [0.8, 0, 0.6] },
    }).surface.emissive;
  expect([glint(0.5), glint(0.51)]).toEqual([[0, 0, 0], near([0.32, 0.32, 0.32])]);
  const effects = [silk(), glow(), shine(), shine({ name: 'halo', mask: 'glow' })];
  expect(variantOf(linear(pbr(), effects)).proofs).toMatchObject([{ holds: true }, { holds: true }]);
});

test('glow pulses down from its full strength, and two of them add', () => {
  const params = {
    glow: { color: '#ff0000', intensity: 2, pulseDepth: 0.5, pulseRate: 2 },
    runes: { color: '#0000ff', intensity: 1 },
    unlit: { color: '#000000' },
  };
  const at = (time) =>
    colorOf(linear(unlit(), [glow(), glow({ name: 'runes' })]), {
      params,
      frame: { time },
      textures: { masks0: [1, 0.5, 0, 0] },
    });
  expect([0, 0.125, 0.25, 1000.5].map(at)).toEqual([2, 1.5, 1, 2].map((red) => near([red, 0, 0.5])));
});

test('flowing light scrolls two samples at their own speeds, or one in its simple form', () => {
  const flowPattern = { width: 4, height: 1, data: [0, 0.2, 0.6, 1].flatMap((value) => [value, 0, 0, 1]) };
  const params = { color: '#ff0000', intensity: 1, tiling: [0, 0], speed: [0.375, 0], secondSpeed: [-0.125, 0] };
  const light = (simple) =>
    evaluateEffect(flow(), { params, masks: { flow: 1 }, textures: { flowPattern }, time: 9, simple, lit: [1, 0, 0] })
      .lit[0];
  expect([light(false), light(true)]).toEqual(near([1.6, 1.2]));
});

test('sway moves a vertex by its mask, with a wave that travels', () => {
  const params = { reach: [2, 0, 0], rate: 1, wave: [0, 1, 0] };
  const moved = (time, y) =>
    evaluateEffect(sway(), { params, masks: { sway: 0.5 }, time, geometry: { position: [0, y, 0] } }).vertex
      .position[0];
  expect([moved(0.25, 0), moved(0.5, 0), moved(0.5, 0.25)]).toEqual(near([1, 0, 1]));
});

test('sway keeps the normal upright on the surface that it bends, and the tangent along it', () => {
  const params = { reach: [0.1, 0.05, 0.2], wave: [0.5, -0.3, 0.2] };
  const moved = (position) =>
    evaluateEffect(sway(), { params, masks: { sway: 0.8 }, time: 0.1, geometry: { position } }).vertex;
  const { position, normal, tangent } = moved([0, 0, 0]);
  const stepTo = (beside) => unit(moved(beside).position.map((value, axis) => value - position[axis]));
  const [across, up] = [stepTo([1e-3, 0, 0]), stepTo([0, 1e-3, 0])];
  const slope = (step) => step.reduce((sum, value, axis) => sum + value * normal[axis], 0);
  expect([slope(across), slope(up), Math.hypot(...normal)]).toEqual(near([0, 0, 1], 2));
  expect(tangent).toEqual(near([...across, 1], 2));
});

test('an effect that needs the time says so to an engine without it', () => {
  const timeless = engine('timeless', {
    attributes: {},
    vertex: () => ({ position: vec3(0), normal: vec3(1), tangent: vec4(1), uv: vec2(0) }),
    project: () => vec4(1),
    view: () => vec3(1),
    light: () => vec3(0),
  });
  expect(
    faultsOf(() =>
      material('test', {
        engine: timeless,
        base: unlit({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }),
        effects: [glow()],
      }),
    ),
  ).toMatchObject([
    {
      code: 'missing-hook',
      message: expect.stringContaining('`time`, which engine `timeless`'),
      notes: [{ position: { file: expect.stringMatching(/test\.ts$/) } }],
    },
  ]);
});
