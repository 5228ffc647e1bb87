/** Exports materials into a Godot project, and draws the same scenes on the evaluator. */

import { Document, NodeIO } from '@gltf-transform/core';
import { compileForHost } from '@mordant/compiler';
import { godotFiles } from '@mordant/export';
import { linearToSrgb } from '@mordant/format';
import { HOSTS } from '@mordant/targets';
import { material } from 'mordant';
import { defaultEngine } from 'mordant/materials';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { savePicture } from '../../tools/conformance/pictures.js';
import { findDifference } from '../../tools/conformance/rigs.js';
import { GODOT_TIME, GodotProject, RENDERERS } from '../../tools/godot/rig.js';
import { BALL, studioScene } from './studio.js';

export const SIZE = 64;

/** The studio's. */
export const SUN = { direction: [-0.48, 0.6, 0.64], energy: 0.8 };

const SEMANTICS = {
  position: 'POSITION',
  normal: 'NORMAL',
  tangent: 'TANGENT',
  uv: 'TEXCOORD_0',
  uv2: 'TEXCOORD_1',
  color: 'COLOR_0',
  joints: 'JOINTS_0',
  weights: 'WEIGHTS_0',
};

/** `place` may move the mesh's node, or give it a skin. */
export function glbOf({ attributes, vertexCount }, place = () => {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const primitive = document.createPrimitive();
  for (const [name, values] of Object.entries(attributes)) {
    const array = (name === 'joints' ? Uint16Array : Float32Array).from(values);
    const accessor = document.createAccessor().setType(`VEC${values.length / vertexCount}`);
    primitive.setAttribute(SEMANTICS[name], accessor.setArray(array).setBuffer(buffer));
  }
  const node = document.createNode('model').setMesh(document.createMesh().addPrimitive(primitive));
  const scene = document.createScene().addChild(node);
  document.getRoot().setDefaultScene(scene);
  place(node, document, scene);
  if (!node.getSkin()) primitive.setAttribute('JOINTS_0', null).setAttribute('WEIGHTS_0', null);
  return new NodeIO().writeBinary(document);
}

/** A square that faces the camera, with `uv` from its top left. By default it fills the picture exactly. */
export function square(half = 4 / 3.5, z = 0) {
  const uv = [0, 0, 0, 1, 1, 0, 1, 0, 0, 1, 1, 1];
  const each = (make) => Array.from({ length: 6 }, (_, index) => make(uv[2 * index], uv[2 * index + 1])).flat();
  const position = each((u, v) => [(2 * u - 1) * half, (1 - 2 * v) * half, z]);
  return {
    vertexCount: 6,
    attributes: { position, uv, normal: each(() => [0, 0, 1]), tangent: each(() => [1, 0, 0, 1]) },
  };
}

export const pngOf = ({ width, height, levels }) =>
  sharp(levels[0], { raw: { width, height, channels: 4 } })
    .png()
    .toBuffer();

export function hosted(shader) {
  const { report, materials } = compileForHost([shader], HOSTS.godot, { instrumented: true, verify: true });
  if (!report.ok) throw new Error(report.diagnostics.map(({ message, fix }) => `${message} ${fix}`).join('\n'));
  return materials[0];
}

/** Gathers the files and cases of one test file, so that each renderer starts once. */
export class Stage {
  #project;
  #count = 0;

  get project() {
    return (this.#project ??= new GodotProject());
  }

  file(extension, contents) {
    const path = `file${this.#count++}.${extension}`;
    this.project.write(path, contents);
    return path;
  }

  async mesh(mesh, place) {
    // Under its usual extension the editor would import it too.
    return this.file('model', await glbOf(mesh, place));
  }

  /** Exports a material with one preset of these values and images, and gives the path of that preset's `.tres`. */
  async export(shader, { params = {}, textures = {}, variant } = {}) {
    const images = new Map();
    for (const [name, texture] of Object.entries(textures)) images.set(`${name}.png`, await pngOf(texture));
    const $textures = Object.fromEntries(Object.keys(textures).map((name) => [name, `${name}.png`]));
    const built = hosted(shader);
    const withPreset = Object.create(built.shader, { presets: { value: { test: { ...params, $textures } } } });
    const folder = `export${this.#count++}`;
    for (const { path, contents } of godotFiles({ ...built, shader: withPreset }, (image) => images.get(image)))
      this.project.write(`${folder}/${path}`, contents);
    return `${folder}/${shader.name}/test${variant ? `.${variant}` : ''}.tres`;
  }
}

/** As a screen shows it: opaque, in sRGB, and from 0 to 1. */
const shown = (picture, isLinear) =>
  picture.map((value, index) => (index % 4 === 3 ? 1 : Math.min(isLinear ? linearToSrgb(value) : value, 1)));

const isLinear = (renderer) => renderer !== 'gl_compatibility';

/**
 * One test in each renderer for each entry of `checks`. An entry sets the stage and gives `{ cases, check }`, and
 * `check` takes the picture of each case and then the renderer. `GODOT_CASES` chooses entries by a pattern, and
 * `GODOT_RENDERERS` names other renderers.
 */
export function testInGodot(all) {
  const checks = Object.fromEntries(Object.entries(all).filter(([name]) => name.match(process.env.GODOT_CASES ?? '')));
  const stage = new Stage();
  const prepared = new Map();
  beforeAll(async () => {
    for (const [name, prepare] of Object.entries(checks))
      prepared.set(name, await prepare(stage).catch((error) => ({ cases: [], error })));
    stage.project.import();
  });
  afterAll(() => stage.project.remove());

  describe.each(process.env.GODOT_RENDERERS?.split(',') ?? RENDERERS)('%s', (renderer) => {
    const results = new Map();
    beforeAll(() => {
      const cases = [...prepared.values()].flatMap((one) => one.cases);
      const whole = cases.map((one) => ({ size: SIZE, ambient: 0, lights: [], ...one }));
      stage.project.draw(whole, renderer).forEach((result, index) => results.set(cases[index], result));
    }, 600_000);

    test.each(Object.keys(checks))('%s', async (name) => {
      const { cases, check, error } = prepared.get(name);
      if (error) throw error;
      expect.hasAssertions();
      const pictures = [];
      for (const [index, one] of cases.entries()) {
        if (results.get(one) instanceof Error) throw results.get(one);
        pictures.push(shown(results.get(one), isLinear(renderer)));
        const side = one.size ?? SIZE;
        await savePicture(`godot-${name.replaceAll(/\W+/g, '-')}-${index}-${renderer}`, pictures[index], {
          width: side,
          height: side,
        });
      }
      await check(...pictures, renderer);
    });
  });
}

export function expectAlike(picture, expected, steps, outliers = 0) {
  const width = Math.sqrt(picture.length / 4);
  expect(findDifference(picture, expected, { width }, { error: steps / 255, outliers })).toBeUndefined();
}

export function pixelOf(picture, x, y) {
  const start = 4 * (y * Math.sqrt(picture.length / 4) + x);
  return Array.from(picture.subarray(start, start + 3), (value) => value * 255);
}

export const withColors = (mesh, color) => ({
  ...mesh,
  attributes: { ...mesh.attributes, color: Array.from({ length: mesh.vertexCount }, () => color).flat() },
});

/**
 * A check that Godot draws what the evaluator does, on the default engine, with a picture of its own in each texture.
 * `make` takes the engine and gives a material or its parts. Ambient light is off, since that is Godot's own.
 */
export function likeTheEvaluator(make, options = {}) {
  const {
    params,
    variant,
    mesh = BALL,
    lights = [SUN],
    steps = 3,
    outliers = 0.01,
    textures,
    values,
    place,
    isSavedAgain,
  } = options;
  const sun = lights.find((light) => light.direction);
  const lamps = lights.filter((light) => light.position);
  const colorOf = (light) => Array(3).fill(Math.PI * (light?.energy ?? 0));
  const shaderOn = (output) => {
    const engine = defaultEngine({ output, pointLights: lamps.length > 0 });
    const made = typeof make === 'function' ? make(engine) : make;
    return made.kind === 'material' ? made : material('test', { ...made, engine });
  };
  const pointLights = lamps.map((lamp) => ({ position: lamp.position, inverseRange: 0, color: colorOf(lamp) }));
  const studio = {
    time: GODOT_TIME,
    ambientColor: [0, 0, 0],
    lightColor: colorOf(sun),
    pointLightCount: lamps.length,
    pointLights,
    ...values,
  };
  function sceneOn(output) {
    const scene = studioScene(shaderOn(output), { params, variant, mesh, values: studio });
    return { ...scene, format: output === 'linear' ? 'float' : 'rgba8', textures: { ...scene.textures, ...textures } };
  }
  return async (stage) => {
    const scene = sceneOn('srgb');
    const path = await stage.export(shaderOn('srgb'), {
      params,
      variant,
      textures: options.isBare ? {} : scene.textures,
    });
    return {
      cases: [{ lights, models: [{ mesh: await stage.mesh(mesh, place), material: path, isSavedAgain }] }],
      async check(picture, renderer) {
        // Each renderer blends in the encoding of its own target.
        const drawn = await drawShipped(isLinear(renderer) ? sceneOn('linear') : scene);
        const expected = shown(drawn, isLinear(renderer));
        expect(new Set(expected).size, 'there is something to compare').toBeGreaterThan(options.shades ?? 20);
        expectAlike(picture, expected, steps, outliers);
      },
    };
  };
}
