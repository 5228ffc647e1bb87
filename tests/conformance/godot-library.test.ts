/** The library in Godot itself, against the evaluator and against Godot's own material. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { linearToSrgb } from '@mordant/format';
import { base, effect, material, param, texture2d, vec3 } from 'mordant';
import * as library from 'mordant/materials';
import { expect } from 'vitest';
import { DYE_TABLE } from '../support/dye-table.js';
import {
  expectAlike,
  likeTheEvaluator,
  pixelOf,
  pngOf,
  square,
  SUN,
  testInGodot,
  withColors,
} from '../support/godot.js';
import { png } from '../support/images.js';
import { example, MAIN, ROOT } from '../support/project.js';
import { ball, BALL } from '../support/studio.js';
import { paint, solid } from '../support/textures.js';

const { animeFace, commercialMaster, dissolve, dye, eye, flow, glow, hair, matcap, overlays } = library;
const { pbr, shine, silk, sway, toon, unlit } = library;

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });
const maps = { baseColor, normal };
const regions = ['#c2203c', '#e8a317', '#1f8a5b'].map((color) => ({ color }));
const MASTER = {
  dye: { regions },
  glow: { intensity: 0.2, pulseDepth: 0.5 },
  flow: { tiling: [1, 1], intensity: 0.3 },
};
const BURNING = { dissolve: { amount: 0.45, scale: 2, sweep: 0.3, edgeWidth: 0.3, edgeIntensity: 1 } };
const LAMP = { position: [1.5, -0.5, 2], energy: 1 };

const LAYERS = {
  first: { space: 'screen', blend: 'overlay', hueShift: true, scrolls: true, outside: 'mirror' },
  second: { space: 'worldXY', warp: 'polar', ramp: ['#f00', '#0f0', '#00f'], mask: 'worn' },
  third: { warp: 'radial', target: 'emissive', outside: 'hide' },
};

/** In the dark, this makes a picture of some of the surface's values. */
const showing = (valueOf) =>
  effect('show', {
    apply({ surface }) {
      surface.emissive = vec3(valueOf(surface));
    },
  });

const SURFACE_VALUES = {
  albedo: (surface) => surface.albedo,
  normal: (surface) => surface.normal.mul(0.4).add(0.5),
  'occlusion, roughness and metalness': (surface) => vec3(surface.occlusion, surface.roughness, surface.metallic),
  sheen: (surface) => surface.sheen,
  thread: (surface) => surface.thread.mul(0.02).add(0.5),
  'emission of Shine, glow and flowing light': (surface) => surface.emissive,
};

/** The Compatibility renderer decodes a colour texture after filtering it, so these are too smooth to show that. */
const smooth = (size, phase) =>
  paint(size, (u, v) =>
    [0, 1, 2, 3].map((channel) => 0.55 + 0.4 * Math.sin(2 * Math.PI * (u + v * (channel % 2)) + phase + channel)),
  );

const BUMPS = paint(64, (u, v) => {
  const [x, y] = [0.4 * Math.sin(8 * Math.PI * u), 0.4 * Math.sin(6 * Math.PI * v + 1)];
  return [x, y, Math.sqrt(1 - x * x - y * y)].map((part) => part * 0.5 + 0.5).concat(1);
});

/** The top of the ball leans over, on a joint of its own. */
function bentBall() {
  const mesh = ball(32, 16);
  const heights = Array.from(
    { length: mesh.vertexCount },
    (_, index) => mesh.attributes.position[3 * index + 1] / 2 + 0.5,
  );
  const attributes = {
    ...mesh.attributes,
    position: Array.from(mesh.attributes.position, (value) => value * 0.7),
    joints: heights.flatMap(() => [0, 1, 0, 0]),
    weights: heights.flatMap((height) => [1 - height, height, 0, 0]),
  };
  const place = (node, document, scene) => {
    const top = document
      .createNode('top')
      .setTranslation([0.4, 0.2, 0])
      .setRotation([0, 0.3, -0.3, Math.sqrt(0.82)]);
    const root = document.createNode('root').addChild(top);
    const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    const binds = document
      .createAccessor()
      .setType('MAT4')
      .setArray(Float32Array.of(...identity, ...identity));
    scene.addChild(root);
    node.setSkin(document.createSkin().addJoint(root).addJoint(top).setInverseBindMatrices(binds));
  };
  return [{ ...mesh, attributes }, place];
}

async function likeGodotsOwn(stage) {
  const textures = { baseColor: smooth(64, 0), normal: BUMPS, orm: smooth(64, 2) };
  const images = {};
  for (const [name, texture] of Object.entries(textures)) {
    images[name] = stage.file('png', await pngOf(texture));
    stage.project.write(`${images[name]}.import`, '[remap]\nimporter="texture"\n[params]\nmipmaps/generate=true\n');
  }
  const standard = stage.file(
    'tres',
    `[gd_resource type="StandardMaterial3D" format=3]
${Object.entries(images)
  .map(([name, path]) => `[ext_resource type="Texture2D" path="${path}" id="${name}"]`)
  .join('\n')}
[resource]
albedo_texture = ExtResource("baseColor")
normal_enabled = true
normal_texture = ExtResource("normal")
ao_enabled = true
ao_texture = ExtResource("orm")
roughness_texture = ExtResource("orm")
roughness_texture_channel = 1
metallic = 1.0
metallic_texture = ExtResource("orm")
metallic_texture_channel = 2
`,
  );
  const undyed = material('undyed', {
    base: pbr({ ...maps, orm: texture2d('orm'), castsShadow: true }),
    effects: [dye()],
  });
  const ours = await stage.export(undyed, { textures });
  const [model, wall] = [await stage.mesh(...bentBall()), await stage.mesh(square(2, -1))];
  const caseOf = (path, hasShadow) => ({
    size: 128,
    ambient: 0.2,
    lights: [{ ...SUN, energy: 1.5, hasShadow }, LAMP],
    models: [model, wall].map((mesh) => ({ mesh, material: path })),
  });
  return {
    cases: [caseOf(ours, true), caseOf(standard, true), caseOf(ours, false)],
    check(picture, godots, unshadowed) {
      expectAlike(picture, godots, 4, 0.001);
      expect(picture.filter((value, index) => unshadowed[index] - value > 0.1).length, 'in shadow').toBeGreaterThan(
        1500,
      );
    },
  };
}

/** A skin that moves nothing, so the evaluator needs none. */
function stillSkin(node, document, scene) {
  const joint = document.createNode('root');
  scene.addChild(joint);
  node.setSkin(document.createSkin().addJoint(joint));
}

const cloth = base('cloth', {
  params: { color: param.vec3([1, 1, 1]) },
  surface: ({ params }) => ({ albedo: params.color }),
  unlit: ({ surface }) => surface.albedo,
});

function pickedFrom([h, s, v]) {
  return [5, 3, 1].map((n) => {
    const k = (((n + h * 6) % 6) + 6) % 6;
    return Math.min(linearToSrgb(v - v * s * Math.max(0, Math.min(k, 4 - k, 1))), 1);
  });
}

async function dyeTable(stage) {
  // Brightening each row to fill the range gives every channel the same share of an 8-bit picture's precision.
  const gainOf = ({ result }) => 0.9 / Math.max(...result);
  const gain = effect('gain', {
    params: { by: param.float(1) },
    apply({ params, surface }) {
      surface.albedo = surface.albedo.mul(params.by);
    },
  });
  const shader = material('dyed', { engine: library.defaultEngine(), base: cloth, effects: [dye(), gain] });
  const mesh = await stage.mesh(square());
  const cases = [];
  for (const row of DYE_TABLE) {
    const params = {
      cloth: { color: row.color },
      dye: { regions: [{ color: pickedFrom(row.hsv) }] },
      gain: { by: gainOf(row) },
    };
    const textures = { masks0: solid(row.mask, 0, 0, 0), masks1: solid(0, 0, row.gradient, 0) };
    cases.push({ models: [{ mesh, material: await stage.export(shader, { params, textures }), isSavedAgain: true }] });
  }
  const check = (...pictures) =>
    DYE_TABLE.forEach((row, index) => {
      const expected = row.result.map((channel) => 255 * linearToSrgb(channel * gainOf(row)));
      pixelOf(pictures[index], 32, 32).forEach((value, channel) =>
        expect(Math.abs(value - expected[channel])).toBeLessThan(1),
      );
    });
  return { cases, check };
}

/** The sun stands behind the camera, so a hidden square's shadow on a white wall is a picture of that square. */
const shadowsOf = (shader, variations, check) => async (stage) => {
  const wall = { mesh: await stage.mesh(square()), material: await stage.export(material('wall', { base: pbr() })) };
  const mesh = await stage.mesh(square(0.5, 1));
  const lights = [{ direction: [0, 0, 1], energy: 1, hasShadow: true }];
  const cases = [];
  for (const options of variations)
    cases.push({ lights, models: [wall, { mesh, material: await stage.export(shader, options), onlyCasts: true }] });
  return { cases, check };
};

/** The share of the wall that is dark, and the middle of that share. */
function shadowIn(picture) {
  const dark = Array.from({ length: 64 * 64 }, (_, index) => index).filter((index) => picture[4 * index] < 0.5);
  return { share: dark.length / 64 ** 2, x: dark.reduce((sum, index) => sum + (index % 64) + 0.5, 0) / dark.length };
}

/** Of the wall, which is 8 / 3.5 wide. */
const [SQUARE_SHARE, PIXELS_PER_UNIT] = [(3.5 / 8) ** 2, (64 * 3.5) / 8];

const dissolving = (options) =>
  shadowsOf(
    material('burning', { base: pbr({ doubleSided: true, ...options }), effects: [dissolve()] }),
    [0, 0.5].map((amount) => ({
      params: { dissolve: { amount, sweep: 1, edgeWidth: 0, sweepStart: [-0.5, 0, 1], sweepEnd: [0.5, 0, 1] } },
    })),
    (whole, half) => {
      expect(shadowIn(whole).share / SQUARE_SHARE).toBeCloseTo(1, 0.8);
      expect(shadowIn(half).share / SQUARE_SHARE).toBeCloseTo(0.5, 0.8);
      expect(shadowIn(half).x).toBeCloseTo(32 + 0.25 * PIXELS_PER_UNIT, -0.2);
    },
  );

function expectSwayed(picture) {
  expect(shadowIn(picture).x).toBeCloseTo(32 + 0.5 * Math.sin(2 * Math.PI * 1.3 * 0.5) * PIXELS_PER_UNIT, -0.2);
  expect(shadowIn(picture).share / SQUARE_SHARE).toBeCloseTo(1, 0.8);
}

const swaying = shadowsOf(
  material('swaying', { base: toon({ doubleSided: true, castsShadow: true }), effects: [sway()] }),
  [
    {
      params: { toon: { outlineWidth: 0.3 }, sway: { reach: [0.5, 0, 0], wave: [0, 0, 0] } },
      textures: { masks0: solid(1, 1, 1, 1) },
    },
  ],
  expectSwayed,
);

async function outlineCastsNothing(stage) {
  const shader = material('inked', { base: toon({ castsShadow: true }) });
  const [mesh, wall] = [
    await stage.mesh(BALL, (node) => node.setScale([0.4, 0.4, 0.4]).setTranslation([0, 0, 1])),
    await stage.mesh(square()),
  ];
  const white = await stage.export(material('wall', { base: pbr() }));
  const inked = await stage.export(shader, { params: { toon: { outlineWidth: 0.3 } } });
  const models = [
    { mesh: wall, material: white },
    { mesh, material: inked, onlyCasts: true },
  ];
  return {
    cases: [{ lights: [{ direction: [0, 0, 1], energy: 1, hasShadow: true }], models }],
    check: (picture) => expect(shadowIn(picture).share / (SQUARE_SHARE * Math.PI * 0.16)).toBeCloseTo(1, 0.6),
  };
}

/** Runs the commands of docs/godot.md, as they stand there. */
async function theManual(stage) {
  const { project } = stage;
  const grey = (valueAt) => png(16, 16, (index) => [255 * valueAt(index >> 4)]);
  project.write('shaders/.gdignore', '');
  project.write('shaders/kimono.ts', example('godot/kimono.ts'));
  project.write('shaders/art/cloth.png', await grey(() => 1));
  project.write('shaders/art/dye0.png', await grey((row) => Number(row < 8)));
  project.write('shaders/art/dye1.png', await grey((row) => Number(row >= 8)));
  project.write('shaders/art/silk.png', await grey(() => 0));
  const page = readFileSync(join(ROOT, 'docs/godot.md'), 'utf8');
  for (const [, command] of page.matchAll(/^npx mordant (.*)$/gm))
    execFileSync(process.execPath, [MAIN, ...command.split(' ')], { cwd: join(project.folder, 'shaders') });
  const source = example('godot/redye.gd');
  expect(page).toContain(source);
  const [mesh, script] = [await stage.mesh(square()), stage.file('gd', source)];
  const caseOf = (model) => ({ lights: [{ direction: [0.8, 0, 0.6], energy: 1 / 0.6 }], models: [{ mesh, ...model }] });
  const expectHalves = (picture, colors) =>
    [16, 48].forEach((y, half) => {
      // The cloth's own highlight lightens the darkest channels.
      const off = pixelOf(picture, 8, y).map((value, channel) => Math.abs(value - colors[half][channel]));
      expect(Math.max(...off), `${pixelOf(picture, 8, y)}`).toBeLessThan(35);
    });
  return {
    cases: [
      { material: 'materials/kimono/crimson.tres' },
      { material: 'materials/kimono/crimson.low.tres', script },
    ].map(caseOf),
    check(preset, scripted) {
      expectHalves(preset, [
        [0xc2, 0x20, 0x3c],
        [0xe8, 0xa3, 0x17],
      ]);
      expectHalves(scripted, [
        [0x1f, 0x8a, 0x5b],
        [0xf4, 0xf1, 0xe8],
      ]);
    },
  };
}

const unlitWith = (effects, params, options) =>
  likeTheEvaluator({ base: unlit(maps), effects }, { params, ...options });
const master = (engine, effects) => commercialMaster({ engine, effects });

testInGodot({
  'the steps of the manual give a dyed model, which its script dyes again': theManual,
  'undyed pbr is StandardMaterial3D on a skinned, normal-mapped and shadowed model': likeGodotsOwn,
  'the dye gives its table, after Godot has saved the material': dyeTable,
  ...Object.fromEntries(
    Object.entries(SURFACE_VALUES).map(([name, valueOf]) => [
      `the master's ${name}`,
      likeTheEvaluator((engine) => master(engine, [showing(valueOf)]), { params: MASTER, lights: [] }),
    ]),
  ),
  ...Object.fromEntries(
    [undefined, 'medium', 'low'].map((variant) => [
      `the ${variant ?? 'high'} master in the sun`,
      likeTheEvaluator(master, { params: MASTER, variant }),
    ]),
  ),
  'the master with no images': likeTheEvaluator(master, {
    isBare: true,
    textures: {
      baseColor: solid(1, 1, 1, 1),
      normal: solid(0.5, 0.5, 1, 1),
      orm: solid(1, 0.8, 0, 1),
      masks0: solid(0, 0, 0, 0),
      masks1: solid(0, 0, 0, 0),
      masks2: solid(0, 0, 0, 0),
    },
  }),
  'silk and Shine under a lamp': likeTheEvaluator(
    { base: pbr(maps), effects: [silk(), shine()] },
    { lights: [SUN, LAMP] },
  ),
  'tangents on a skinned mesh': likeTheEvaluator(
    { base: pbr(maps), effects: [silk(), showing(SURFACE_VALUES.normal)] },
    { place: stillSkin, lights: [], steps: 6 },
  ),
  'skin, with its baked table': likeTheEvaluator(
    { base: pbr({ skin: true }) },
    {
      params: { pbr: { curvature: 1 } },
      isBare: true,
      textures: { skinTable: skinTexture() },
    },
  ),
  'toon with a world outline': likeTheEvaluator({ base: toon(maps) }, { params: { toon: { outlineWidth: 0.08 } } }),
  'toon with a screen outline': likeTheEvaluator({ base: toon({ outline: 'screen' }) }),
  'hair in its three layers': likeTheEvaluator(
    { base: hair({ baseColor, alpha: 'layered' }), effects: [dye()] },
    { params: { dye: { regions } } },
  ),
  'an eye': likeTheEvaluator(
    { base: eye({ ...maps, iris: texture2d('iris', { colorSpace: 'srgb' }) }) },
    { params: { eye: { irisRadius: 0.15, roughness: 0.3 } } },
  ),
  'an anime face': likeTheEvaluator({ base: animeFace({ baseColor }) }, { params: { animeFace: { softness: 0.3 } } }),
  'unlit, cut out, from both sides, with vertex colours': likeTheEvaluator(
    { base: unlit({ baseColor, alpha: 'test', doubleSided: true, vertexColor: true }) },
    { mesh: withColors(BALL, [1, 0.5, 0.25, 1]), textures: { baseColor: smooth(64, 0) } },
  ),
  'unlit, blended': likeTheEvaluator({ base: unlit({ baseColor, alpha: 'blend' }) }),
  'dye on sRGB values': unlitWith([dye({ colorSpace: 'srgb' })], { dye: { regions } }),
  'dye by shifting': unlitWith([dye({ mode: 'shift' })], { dye: { regions: [{ hue: 0.3 }, { saturation: 0.5 }] } }),
  'glow and flowing light': unlitWith([glow(), flow()], { glow: MASTER.glow, flow: MASTER.flow }),
  'two matcaps': unlitWith([matcap(), matcap({ name: 'sheen', blend: 'add', mask: 'metal' })]),
  overlays: unlitWith([overlays({ layers: LAYERS })], {
    overlays: { layers: { first: { hue: 0.2, scroll: [0.3, 0], rotation: 20 }, third: { gain: 0.3, scale: [3, 1] } } },
  }),
  'a sway, with the normals that it bends': likeTheEvaluator(
    { base: toon(maps), effects: [sway()] },
    { params: { sway: { reach: [0.2, 0, 0] } } },
  ),
  'a dissolve with an outline': likeTheEvaluator({ base: toon(maps), effects: [dissolve()] }, { params: BURNING }),
  'a dissolve reaches the shadow': dissolving({ castsShadow: true }),
  'a dissolve reaches the shadow of a base that has no shadow pass': dissolving({}),
  'a dissolve reaches the shadow of a blended base': dissolving({ castsShadow: true, alpha: 'blend' }),
  'a sway reaches the shadow': swaying,
  'an outline casts no shadow': outlineCastsNothing,
});

function skinTexture() {
  const { width, height, data } = library.skinTable.evaluate();
  return { width, height, levels: [data] };
}
