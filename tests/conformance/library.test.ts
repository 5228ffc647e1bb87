import { fullscreen, material, program, texture2d, vec3, vec4 } from 'mordant';
import * as library from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { commercialMaster } from '../../examples/commercial-master.js';
import { onLantern, onOurEngine } from '../../examples/hair/hair.js';
import heatMap from '../../examples/heat-map.js';
import terrain from '../../examples/terrain.js';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { savePicture } from '../../tools/conformance/pictures.js';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { BALL, studioScene } from '../support/studio.js';

const { blend, defaultEngine, dye, flow, glow, hair, overlays, pbr, shine, silk, sway, toneMap, toon, unlit } = library;
const { animeFace, clearCoat, dissolve, eye, matcap } = library;

const [baseColor, normal] = [texture2d('baseColor', { colorSpace: 'srgb' }), texture2d('normal')];
const maps = { baseColor, normal };
const regions = ['#c2203c', '#e8a317', '#1f8a5b'].map((color) => ({ color }));
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
const small = (x, y) => [0.5, 0, 0, 0, 0, 0.4, 0, 0, 0, 0, 0.5, 0, x, y, 0, 1];
const repeated = (value) => Array.from({ length: BALL.vertexCount }, () => value).flat();
const withAttributes = (attributes) => ({ ...BALL, attributes: { ...BALL.attributes, ...attributes } });

const withBase = (base, options) => studioScene(material('test', { base }), options);
const withEffects = (effects, params) => studioScene(material('test', { base: pbr(maps), effects }), { params });

/** Paints what lies behind the depth that is there, which shows a pass that writes nothing else. */
const backdrop = program('backdrop', {
  attributes: { position: vec3 },
  state: { cull: 'none' },
  vertex: ({ attributes }) => ({ position: vec4(attributes.position.xy.mul(3), 0.99, 1) }),
  fragment: ({ fragCoord }) => vec4(fragCoord.xy.div(64), 1, 1),
});

function shadowOf(base, effects = [], params = {}) {
  const scene = studioScene(material('test', { base, effects }), { passes: ['shadow'], params });
  return { ...scene, draws: [...scene.draws, { shader: backdrop, ...BALL }] };
}

/** The ball, turned and shrunk by its skin. */
const skinned = (parts, params) =>
  studioScene(material('test', { ...parts, options: [['skinning']] }), {
    params,
    values: { joints: [[0.72, 0, -0.54, 0, 0, 0.9, 0, 0, 0.54, 0, 0.72, 0, 0, 0, 0, 1]] },
  });

const BURNING = { dissolve: { amount: 0.45, scale: 2, sweep: 0.3, edgeWidth: 0.3, edgeIntensity: 1 } };

const LAYERS = {
  first: { space: 'screen', blend: 'overlay', hueShift: true, scrolls: true, outside: 'mirror' },
  second: { space: 'worldXY', warp: 'polar', ramp: ['#f00', '#0f0', '#00f'], mask: 'worn' },
  third: { warp: 'radial', target: 'emissive', outside: 'hide' },
  fourth: { space: 'uv2', target: 'roughness', outside: 'clamp' },
  bumps: { target: 'normal' },
};

const LANTERN = {
  worldToClip: [3.5, 0, 0, 0, 0, 3.5, 0, 0, 0, 0, -1.125, -1, 0, 0, 3.375, 4],
  eye: [0, 0, 4],
  exposure: 1.5,
  skyColor: [0.1, 0.2, 0.3, 0],
  groundColor: [0.1, 0.05, 0, 0],
  spotCount: 1,
  spots: [{ direction: [0.6, 0, -0.8], cosInner: 0.98, position: [-1.8, 0, 2.4], cosOuter: 0.9, radiance: 9 }],
  scale: 1,
  rotation: [0, 0, 0.6, 0.8],
  translation: 0,
};

const SCENES = {
  'pbr with every map': withBase(
    pbr({
      ...maps,
      vertexColor: true,
      orm: texture2d('orm'),
      occlusion: texture2d('baked'),
      emissive: texture2d('embers', { colorSpace: 'linear' }),
    }),
    {
      mesh: withAttributes({ color: repeated([1, 0.5, 0.25, 1]) }),
      params: { pbr: { emissiveStrength: 0.1 } },
    },
  ),
  'pbr cut out, from both sides': withBase(pbr({ ...maps, alpha: 'test', doubleSided: true })),
  'pbr blended': withBase(pbr({ ...maps, alpha: 'blend' })),
  'toon with a world outline': withBase(toon(maps), { params: { toon: { outlineWidth: 0.08 } } }),
  'toon with a screen outline': withBase(toon({ outline: 'screen' })),
  unlit: withBase(unlit({ baseColor })),
  'a skinned eye': skinned(
    { base: eye({ ...maps, iris: texture2d('iris', { colorSpace: 'srgb' }) }) },
    { eye: { irisRadius: 0.15, roughness: 0.3 } },
  ),
  'a skinned anime face under every light': skinned(
    { base: animeFace({ baseColor }), engine: defaultEngine({ shadows: true, pointLights: true }) },
    { animeFace: { softness: 0.3, castShadow: 0.5 } },
  ),
  hair: studioScene(onOurEngine, { params: { dye: { regions: regions.slice(1) } } }),
  'hair on a second engine': studioScene(onLantern, {
    values: LANTERN,
    mesh: withAttributes({
      texCoord: BALL.attributes.uv,
      localPosition: BALL.attributes.position,
      orientation: repeated([0, 0.28, 0, 0.96]),
    }),
  }),
  ...Object.fromEntries(
    Object.entries({ pbr, toon, hair, unlit }).map(([name, base]) => [
      `the shadow pass of ${name}`,
      shadowOf(base({ baseColor, alpha: 'test', castsShadow: true })),
    ]),
  ),
  dye: withEffects([dye({ regions: 8 })], { dye: { regions } }),
  'dye on sRGB values': withEffects([dye({ colorSpace: 'srgb' })], { dye: { regions } }),
  'dye by shifting': withEffects([dye({ mode: 'shift' })], { dye: { regions: [{ hue: 0.3 }, { saturation: 0.5 }] } }),
  'silk and Shine': withEffects([silk(), shine()]),
  'two glows': withEffects([glow(), glow({ name: 'runes' })], {
    glow: { pulseDepth: 0.8 },
    runes: { color: '#003080' },
  }),
  'flowing light': withEffects([flow()], { flow: { tiling: [1, 1], intensity: 0.5 } }),
  sway: withEffects([sway()], { sway: { reach: [0.2, 0, 0] } }),
  'clear coat under every light': studioScene(
    material('test', {
      engine: defaultEngine({ pointLights: true, imageLighting: true }),
      base: pbr(maps),
      effects: [clearCoat({ mask: 'wet', roughness: texture2d('haze'), normal: texture2d('bumps') })],
    }),
  ),
  'two matcaps': withEffects([matcap(), matcap({ name: 'sheen', blend: 'add', mask: 'metal' })]),
  'a skinned dissolve with an outline': skinned({ base: toon(maps), effects: [dissolve()] }, BURNING),
  'the shadow pass of a dissolve': shadowOf(pbr({ castsShadow: true }), [dissolve()], BURNING),
  overlays: withEffects([overlays({ layers: LAYERS })], {
    overlays: { layers: { first: { hue: 0.2, scroll: [0.3, 0], rotation: 20 }, third: { gain: 0.3, scale: [3, 1] } } },
  }),
  terrain: studioScene(terrain),
  'heat map': studioScene(heatMap),
  ...Object.fromEntries(
    ['high', 'medium', 'low'].map((variant) => [
      `the ${variant} master on the full engine`,
      studioScene(commercialMaster, {
        variant,
        params: { dye: { regions }, glow: { intensity: 0.2 }, flow: { tiling: [1, 1], intensity: 0.3 } },
      }),
    ]),
  ),
  'morphed, skinned and instanced, with a dye for each': studioScene(
    material('test', {
      engine: defaultEngine({ toneMapping: 'aces' }),
      base: pbr(maps),
      effects: [dye()],
      options: [['morphing', 'skinning', 'instancing']],
    }),
    {
      mesh: {
        ...withAttributes({ joints: repeated([1, 0, 0, 0]), weights: repeated([0.25, 0.75, 0, 0]) }),
        instanceCount: 2,
      },
      params: { dye: { regions } },
      values: {
        joints: [IDENTITY, small(0.3, 0)],
        morphCount: 1,
        morphs: [{ layer: 1, weight: 0.8 }],
        transforms: [small(-0.6, 0.3), small(0.5, -0.3)],
        colors: Array.from({ length: 16 }, (_, index) => [0, 0, 1, Number(index >= 8)]),
      },
    },
  ),
};

describe('each base and effect', () => {
  // Rasterisers differ on a few pixels of each edge, and in how they estimate a mip level.
  const tolerances = {
    tolerance: { error: 1.5 / 255, outliers: 0.001 },
    gpuTolerance: { error: 3 / 255, outliers: 0.01 },
  };
  testOnEveryRig(Object.entries(SCENES).map(([name, scene]) => ({ name, scene, ...tolerances })));

  test.each(Object.entries(SCENES))('%s draws something to compare', async (name, scene) => {
    const picture = await drawShipped(scene);
    await savePicture(`library-${name.replaceAll(/\W+/g, '-')}`, picture, scene);
    expect(new Set(picture).size).toBeGreaterThan(30);
  });
});

const FUNCTIONS = {
  ...Object.fromEntries(Object.entries(blend).map(([name, mode]) => [name, (color) => mode(color, color.gbr)])),
  ...Object.fromEntries(Object.entries(toneMap).map(([name, curve]) => [name, (color) => curve(color.mul(3))])),
  ...Object.fromEntries(
    ['valueNoise', 'gradientNoise', 'cellNoise', 'fractalNoise'].map((name) => [
      name,
      (color) => vec3(library[name](color.xy.mul(19).sub(7), { period: 6 })),
    ]),
  ),
  ...Object.fromEntries(
    ['valueNoise3d', 'gradientNoise3d', 'cellNoise3d', 'fractalNoise3d'].map((name) => [
      name,
      (color) => vec3(library[name](color * 19 - 7), library[name](color * 19 - 7, { period: [6, 5, 4] }), 0),
    ]),
  ),
  ...Object.fromEntries(
    ['rgbToHsv', 'linearToSrgb', 'srgbToLinear', 'rgbToOklab'].map((name) => [
      name,
      (color) => library[name]({ color }),
    ]),
  ),
  oklabToRgb: (lab) => library.oklabToRgb({ lab }),
};

describe('each function', () => {
  const shaderOf = (name, compute) =>
    fullscreen(name, { fragment: ({ uv }) => vec4(compute(vec3(uv, uv.x.mul(uv.y).oneMinus())), 1) });
  testOnEveryRig(
    Object.entries(FUNCTIONS).map(([name, compute]) => ({
      name,
      scene: sceneOf(shaderOf(name, compute), 8, 8),
      tolerance: { error: 2e-4 },
    })),
  );
});
