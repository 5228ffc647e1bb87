import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { Document, NodeIO } from '@gltf-transform/core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { addressIn, colorOf, expectSoon, near, pixelsOf } from '../support/pages.js';
import { example, MAIN, Project } from '../support/project.js';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

/** Unlit and not encoded, so that a pixel is its albedo times 255. */
const flat = (
  albedo = 'surface.albedo.mul(params.level)',
  more = '',
) => `import { effect, material, param, saturate, sqrt, texture2d, vec3 } from 'mordant';
import { defaultEngine, unlit } from 'mordant/materials';
const dim = effect('dim', { masks: ['top', 'bottom'], params: { level: param.float(0.8, { min: 0, max: 1 }) },
  apply({ params, surface, uv }) { surface.albedo = ${albedo}; } });
export default material('flat', { engine: defaultEngine({ output: 'linear' }), base: unlit({ baseColor: texture2d('baseColor', { colorSpace: 'linear' }) }),
  effects: [dim], tiers: { high: {}, low: { without: [dim] } }, ${more} });`;

async function previewing(files, ...args) {
  const project = new Project({ 'package.json': '{}', ...files });
  const address = await addressIn(project.start(MAIN, 'preview', 'shader.ts', ...args));
  const page = await browser.newPage({ viewport: { width: 900, height: 700 }, reducedMotion: 'reduce' });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(address);
  const picture = page.locator('#picture');
  return {
    project,
    page,
    expectColor: (color, ...point) => expectSoon(() => colorOf(picture, ...point)).toEqual(near(color)),
    expectText: (selector, text) => expectSoon(() => page.locator(selector).first().innerText()).toMatch(text),
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
    choose: (name, choice) => page.getByRole('combobox', { name }).selectOption(choice),
    async type(label, text) {
      const input = page
        .locator('.tp-lblv', { has: page.getByText(label, { exact: true }) })
        .locator('input[type=text]')
        .first();
      await input.fill(text);
      await input.press('Enter');
    },
    async drop(selector, dropped) {
      const entries = Object.entries(dropped).map(([name, content]) => [name, [...Buffer.from(content)]]);
      const dataTransfer = await page.evaluateHandle((all) => {
        const transfer = new DataTransfer();
        for (const [name, bytes] of all) transfer.items.add(new File([Uint8Array.from(bytes)], name));
        return transfer;
      }, entries);
      await page.dispatchEvent(selector, 'drop', { dataTransfer });
    },
  };
}

const grey = (level) => [level, level, level];
const png = (...color) =>
  sharp(Uint8Array.from(color), { raw: { width: 1, height: 1, channels: 4 } })
    .png()
    .toBuffer();

test('controls, tiers, back ends and textures change the picture, and the exported preset gives it in `render`', async () => {
  const { project, page, expectColor, expectText, press, choose, type, drop } = await previewing({
    'shader.ts': flat(),
  });
  await expectColor(grey(204));
  await type('level', '0.4');
  await expectColor(grey(102));
  await press('low');
  await expectColor(grey(255));
  await press('high');
  await press('WebGPU');
  await expectSoon(() =>
    page.evaluate(() => document.querySelector('#picture canvas').getContext('webgpu') !== null),
  ).toBe(true);
  await expectColor(grey(102));

  await drop('.slot', { 'cloth.png': await png(250, 100, 0, 0) });
  await expectColor([100, 40, 0]);
  await press('Clear baseColor');
  await drop('body', { 'Hero_BaseColor.PNG': await png(0, 0, 250, 255) });
  await expectColor([0, 0, 100]);
  await drop('.slot', { 'broken.png': 'not an image' });
  await expectText('#faults', /Cannot open broken\.png/);
  await expectColor([0, 0, 100], 0.5, 0.4);

  await expectText('#panel', /Textures\s+1 \/ 8[^]*~Arithmetic\s+\d+/);
  const [download] = await Promise.all([page.waitForEvent('download'), press('Export')]);
  await download.saveAs(join(project.folder, 'presets/flat.json'));
  expect(JSON.parse(project.read('presets/flat.json'))).toEqual({ $material: 'flat', dim: { level: 0.4 } });
  expect(
    project.run('render', 'shader.ts', '--params', 'presets/flat.json', '--size', '9', '--out', 'flat.png').status,
  ).toBe(0);
  expect((await pixelsOf(join(project.folder, 'flat.png')))([4, 4])).toEqual(grey(102));
  expect(project.run('report', 'shader.ts', '--presets', 'presets').status).toBe(0);

  await drop('body', { 'saved.json': '\uFEFF{\r\n"dim": { "level": 1 },\r\n"unlit": { "color": "#FFFFFF" }\r\n}\r\n' });
  await expectColor([0, 0, 250]);
  await drop('body', { 'wrong.json': '{ "dim": { "level": 2 } }' });
  await expectText('#faults', /dim\.level must be at most 1/);

  await press('Code');
  await expectText('#panel pre', /#include <metal_stdlib>/);
  await choose('File', 'vertex.wgsl');
  await expectText('#panel pre', /@vertex/);
});

test('it follows saves and keeps its values, and a fault or a module that never ends leaves the picture', async () => {
  const { project, expectColor, expectText, type } = await previewing({ 'shader.ts': flat() });
  await type('level', '0.4');
  project.write({ 'shader.ts': flat('vec3(params.level, 0, 1)') });
  await expectColor([102, 0, 255]);

  project.write({ 'shader.ts': flat('params.level ? 1 : 0 /* <img src=x> */') });
  await expectText('#faults', /at shader\.ts:4:[^]*<img src=x>/);
  await expectColor([102, 0, 255], 0.5, 0.25);

  project.write({
    'shader.ts': `import { writeFileSync } from 'node:fs';\nwriteFileSync('started', 'yes');\nfor (;;);`,
  });
  await expectSoon(() => project.snapshot('.').started).toBe('yes');
  project.write({ 'shader.ts': flat('surface.albedo.mul(vec3(0, params.level, 0))', 'budget: { textures: 0 }') });
  await expectText('#faults', /binds 1 textures, but its budget is 0/);
  await expectText('.meter.bad', /1 \/ 0/);
  await expectColor([0, 102, 0], 0.5, 0.25);
});

test('it shows each mask, and the pixels that are NaN on some GPU although a clamp hides them here', async () => {
  const { expectColor, choose, press } = await previewing({
    'shader.ts': flat(
      'vec3(saturate(sqrt(uv.y.sub(0.5).mul(params.level))).mul(1e-6).add(0.5).mul(uv.y.div(uv.y.add(1e-9))))',
    ),
  });
  await choose('View', 'mask top');
  await expectColor(grey(255), 0.5, 0.25);
  await expectColor(grey(0), 0.5, 0.8);
  await choose('View', 'mask bottom');
  await expectColor(grey(255), 0.5, 0.8);
  await choose('View', 'NaN pixels');
  for (const backend of ['WebGL2', 'WebGPU']) {
    await press(backend);
    await expectColor([255, 0, 255], 0.5, 0.25);
    await expectColor(grey(76), 0.5, 0.8);
  }
});

test('dye regions can be added, and a curve that runs backwards is marked on its plot', async () => {
  const { page, press, type, expectText } = await previewing({
    'shader.ts': `import { material } from 'mordant';
import { dye, pbr } from 'mordant/materials';
export default material('dyed', { base: pbr(), effects: [dye({ regions: 1 })] });`,
  });
  await press('Add one');
  await type('color', '#ffffffff');
  const plot = () => page.locator('.plot canvas').evaluate((canvas) => canvas.toDataURL());
  const before = await plot();
  await type('gamma', '4');
  await type('midpoint', '0');
  expect(await plot()).not.toBe(before);
  await expectText('.plot figcaption', /It falls by \d+ of 255/);
});

/** A square with no normals, far from the origin and mirrored, whose texture is one colour. */
async function squareModel(...color) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const texture = document
    .createTexture()
    .setImage(await png(...color))
    .setMimeType('image/png')
    .setURI('cloth map.png');
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 9, 0, 0, 0, 9, 0, 9, 9, 0)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2, 2, 1, 3)))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture).setMetallicRoughnessTexture(texture));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive));
  document.createScene().addChild(node.setTranslation([100, 0, 0]).setScale([-1, 1, 1]));
  const { json, resources } = await new NodeIO().writeJSON(document, { basename: 'square' });
  return {
    separate: { 'square.gltf': JSON.stringify(json), ...resources },
    binary: await new NodeIO().writeBinary(document),
  };
}

const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

test("the user's glTF is shown with its own textures, from --model or dropped", async () => {
  const [red, green, blue] = [
    await squareModel(250, 0, 0, 255),
    await squareModel(0, 250, 0, 255),
    await squareModel(0, 0, 250, 255),
  ];
  const { expectColor, expectText, drop } = await previewing(
    { 'shader.ts': flat(), ...inFolder('art', red.separate) },
    '--model',
    'art/square.gltf',
  );
  await expectColor([200, 0, 0]);
  await drop('body', { 'Square.GLB': green.binary });
  await expectColor([0, 200, 0]);
  await drop('body', { 'square.gltf': blue.separate['square.gltf'] });
  await expectText('#faults', /It needs square\.bin/);
  await drop('body', blue.separate);
  await expectColor([0, 0, 200]);
});

test("a glTF's roughness and metalness come without occlusion where it has none, and three.js's engine gets a hint", async () => {
  const { separate } = await squareModel(10, 100, 200, 255);
  const shader = flat("texture2d('orm').sample(uv).rgb");
  const { project, expectColor, expectText } = await previewing(
    { 'shader.ts': shader, ...separate },
    '--model',
    'square.gltf',
  );
  await expectColor([255, 100, 200]);
  project.write({
    'shader.ts': `import { threeEngine } from 'mordant/three';\n${shader.replace(/defaultEngine\(.*?\)/, 'threeEngine()')}`,
  });
  await expectText('#hint', /an engine of its own/);
});

test('it serves no file, answers only to its own name, and reads no model from outside the project', async () => {
  const { separate } = await squareModel(0, 0, 0, 255);
  const { 'square.bin': geometry, ...rest } = separate;
  const project = new Project({
    'game/package.json': '{}',
    'game/shader.ts': flat(),
    'private.bin': geometry,
    ...inFolder('game', rest),
  });
  symlinkSync(join(project.folder, 'private.bin'), join(project.folder, 'game/square.bin'));
  expect(project.run('preview', 'game/shader.ts', '--model', 'game/square.gltf')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('private.bin lies outside the project'),
  });

  const { port } = new URL(await addressIn(project.start(MAIN, 'preview', 'game/shader.ts')));
  const statusOf = async (path, host = `localhost:${port}`) =>
    (await once(get({ host: '127.0.0.1', port, path, headers: { host } }), 'response'))[0].resume().statusCode;
  const paths = ['/', '/game/shader.ts', '/../private.bin', '/parts/../../package.json', '/%2e%2e/private.bin'];
  expect(await Promise.all(paths.map((path) => statusOf(path)))).toEqual([200, 404, 404, 404, 404]);
  expect(await statusOf('/', `rebound.example:${port}`)).toBe(403);
  expect(project.run('preview', 'game/shader.ts', '--port', port).stderr).toContain(`Cannot listen on port ${port}`);
});

test('a kernel and a post chain show their code, and no picture', async () => {
  const { page, expectColor, expectText, press, choose } = await previewing({
    'shader.ts': `${flat()}\nexport { moveSparks } from './kernels.js';\nexport { camera } from './bloom.js';`,
    'kernels.ts': example('kernels.ts'),
    'bloom.ts': example('bloom.ts'),
  });
  await press('Code');
  for (const [name, hint, code] of [
    ['move-sparks', 'A kernel draws nothing', 'kernel void'],
    ['camera', 'no scene for a post chain', 'fragment '],
  ]) {
    await choose('Shader', name);
    await expectText('#hint', hint);
    await expectText('#panel pre', code);
    expect([await page.locator('#picture canvas').count(), await page.locator('#faults').innerText()]).toEqual([0, '']);
    await choose('Shader', 'flat');
    await expectColor(grey(204));
  }
});

test('the bakes that a shader reads are run, with their own images and values', async () => {
  const { expectColor, press, choose, type, drop } = await previewing({
    'shader.ts': `import { bake, f32, fullscreen, lookupTable, param, texture2d, vec4 } from 'mordant';
const fifth = lookupTable('fifth', { inputs: { x: {} }, returns: f32, body: ({ x }) => x.div(5) });
const photo = texture2d('photo');
const paint = bake('paint', { width: 2, params: { level: param.float(0.4, { min: 0, max: 1 }) },
  texel: ({ params, read }) => vec4(fifth.lookup({ x: 1 }), params.level, read(photo).b, 1) });
export default fullscreen('wall', { fragment: ({ uv }) => paint.texture.sample(uv) });`,
  });
  await expectColor([51, 102, 255]);
  await drop('.slot', { 'photo.png': await png(0, 0, 30, 255) });
  await expectColor([51, 102, 30]);
  await press('WebGPU');
  await choose('Shader', 'paint');
  await type('level', '0.8');
  await choose('Shader', 'wall');
  await expectColor([51, 204, 30]);
});

test('a preset brings its images, from the project or dropped with it, and none from outside', async () => {
  const outside = new Project({ 'secret.png': await png(9, 9, 9, 255) });
  const presets = { red: 'art/red.png', outside: join(outside.folder, 'secret.png') };
  const declared = Object.entries(presets).map(([name, baseColor]) => [
    name,
    { dim: { level: 1 }, $textures: { baseColor } },
  ]);
  const { page, expectColor, expectText, drop } = await previewing({
    'shader.ts': flat(undefined, `presets: ${JSON.stringify(Object.fromEntries(declared))}`),
    'art/red.png': await png(200, 0, 0, 255),
  });
  const choose = (name) => page.locator('#presets select').selectOption(name);
  await expectColor(grey(204));
  await choose('red');
  await expectColor([200, 0, 0]);
  await choose('outside');
  await expectText('#faults', /secret\.png, which is no .* file in this project/);
  await expectColor([200, 0, 0]);

  const spring = JSON.stringify({ dim: { level: 0.5 }, $textures: { baseColor: 'art/leaf.png' } });
  await drop('body', { 'spring.json': spring });
  await expectText('#faults', /It names the image art\/leaf\.png/);
  await drop('body', { 'leaf.png': await png(0, 200, 0, 255), 'spring.json': spring });
  await expectColor([0, 100, 0]);
  await choose('(defaults)');
  await expectColor(grey(204));
});

const seeThrough = `import * as m from 'mordant';
import { defaultEngine } from 'mordant/materials';
const weather = m.uniformBlock('Weather', { fields: { rain: m.f32 } });
const engine = (options) => defaultEngine({ scene: true, output: 'linear', ...options });
const show = m.base('show', { surface: () => ({}),
  unlit: ({ sceneColor, sceneDepth, viewDepth }) => m.vec3(sceneColor().r, (sceneDepth() - viewDepth()) / 4, weather.rain) });
export default m.material('pane', { engine: engine(), base: show, tiers: { high: {}, low: { engine: engine({ output: 'srgb' }) } } });`;

test("a material that reads the scene has the studio's wall behind it, and its own block is zero", async () => {
  const { page, expectText, press } = await previewing({ 'shader.ts': seeThrough });
  await expectText('#hint', /Weather are zero/);
  const colorAt = (...point) => colorOf(page.locator('#picture'), ...point);
  for (const backend of ['WebGL2', 'WebGPU']) {
    await press(backend);
    await expectSoon(() => page.evaluate(() => document.body.ariaBusy)).toBe('false');
    // In the middle the sphere is 1 before the origin, and the wall 1.97 behind it.
    await expectSoon(async () => (await colorAt()).slice(1)).toEqual(near([189, 0], 3));
    const [[topRed, , topBlue], [bottomRed, , bottomBlue]] = [await colorAt(0.02, 0.15), await colorAt(0.02, 0.85)];
    expect([topBlue > topRed, bottomRed > bottomBlue]).toEqual([true, true]);
  }
});

test("a scene gives what is behind and the weather, on both back ends and under each tier's engine", async () => {
  // Its top is dim and 2 behind the plane. Its bottom is bright, and before the plane.
  const scene = `export default { mesh: 'plane', textures: {
    sceneColorMap: { width: 1, height: 4, data: [0.2, 0.2, 1, 1].flatMap((red) => [red, 0, 0, 1]) },
    sceneDepthMap: { width: 1, height: 2, data: [0.75, 0, 0, 0, 0.125, 0, 0, 0] } },
    uniforms: { Weather: { rain: 0.8 }, Frame: { viewProjection: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.25, 0, 0, 0, 0.25, 1] } } };`;
  const { expectColor, press } = await previewing(
    { 'shader.ts': seeThrough, 'scene.ts': scene },
    '--scene',
    'scene.ts',
  );
  for (const backend of ['WebGL2', 'WebGPU']) {
    await press(backend);
    await press('low');
    await expectColor([124, 188, 231], 0.5, 0.25);
    await press('high');
    await expectColor([51, 128, 204], 0.5, 0.25);
    await expectColor([255, 0, 0], 0.5, 0.75);
  }
});

test('integer textures come from a scene, a shader for WebGPU alone is shown there, and a buffer says why it is not', async () => {
  const shader = `import * as m from 'mordant';
const [ids, cells] = [m.integerTexture2d('ids', { type: m.u32 }), m.storageBuffer('cells', { element: m.vec4 })];
export const a = m.fullscreen('a', { fragment: () => m.vec4(m.vec3(ids.fetch(m.ivec2(0)).xyz) / 1000, 1) });
export const b = m.fullscreen('b', { platforms: ['webgpu'], fragment: ({ uv }) => m.vec4(ids.gather(uv)) / 1000 });
export const c = m.fullscreen('c', { platforms: ['webgpu'], fragment: () => cells.get(0) });`;
  const scene = `export default { textures: { ids: { width: 1, height: 1, data: Uint16Array.of(800, 400, 0, 0) } } };`;
  const { expectColor, expectText, choose } = await previewing(
    { 'shader.ts': shader, 'scene.ts': scene },
    '--scene',
    'scene.ts',
  );
  await expectColor([204, 102, 0]);
  await choose('Shader', 'b');
  await expectColor(grey(204));
  await choose('Shader', 'c');
  await expectText('#hint', /cannot fill the storage buffer cells/);
});
