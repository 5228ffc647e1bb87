/** The starter under Vite's dev server, edited as a newcomer would. */

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'mordant/materials';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { addressIn, expectSoon, pixelsOf } from '../support/pages.js';
import { starter, VITE } from '../support/starter.js';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser.close());

const BACK_ENDS = { WebGPU: '', WebGL2: '?webgl2' };

const moduleOf = (shader) => `import * as m from 'mordant';
import * as l from 'mordant/materials';
const baseColor = m.texture2d('baseColor', { colorSpace: 'srgb', neutral: [0.45, 0.1, 0.03, 1] });
const [normal, map] = [m.texture2d('normal'), m.texture2d('map')];
export default ${shader};`;

const satin = (fields, name = 'satin') =>
  moduleOf(`m.material('${name}', { base: l.pbr({ baseColor }), ...{ ${fields} } })`);

/** Opens a page for each back end. Each takes the first preset, tells which build it has drawn, and counts its own loads. */
async function serve(shader, backEnds = Object.keys(BACK_ENDS)) {
  const project = starter({ 'src/satin.ts': shader });
  const main = project.read('src/main.ts');
  const spy = `material.params.reset(Object.values(material.presets)[0]);
    view.draw();
    globalThis.drawn = material.manifest;`;
  const counter =
    "import.meta.hot.on('vite:beforeUpdate', () => (globalThis.updates = (globalThis.updates ?? 0) + 1));\n";
  // Time stands still, so that two pictures can be compared. Software rendering is slow, so they are small.
  project.write({
    'src/main.ts': counter + main.replace('view.draw();', spy).replace('{ time }', '{ time: 0.3 }'),
    'index.html': project.read('index.html').replaceAll('512', '128'),
  });
  const server = project.start(VITE, '--host', '127.0.0.1', '--port', '0');
  const address = await addressIn(server);
  const pages = [];
  for (const name of backEnds) {
    const page = Object.assign(await browser.newPage({ viewport: { width: 480, height: 320 } }), { loads: 0 });
    onTestFinished(() => page.close());
    page.on('load', () => page.loads++);
    await page.goto(address + BACK_ENDS[name]);
    pages.push(page);
  }
  const expectOfAll = async (read, value) => {
    for (const page of pages) await expectSoon(() => page.evaluate(read).catch(String)).toEqual(value);
  };
  return { project, pages, expectOfAll };
}

const fault = () => document.querySelector('[role=alert]:not([hidden])')?.textContent ?? '';
const drawnMasks = () => globalThis.drawn?.masks.map(({ name, channel }) => `${name} ${channel}`).join();

async function pictureOf(page) {
  const at = await pixelsOf(await page.locator('canvas').screenshot());
  return Array.from({ length: at.width * at.height }, (_, index) =>
    at([index % at.width, Math.floor(index / at.width)]),
  );
}

/** The share of the pixels that clearly differ. */
const difference = (a, b) =>
  a.filter((pixel, index) => pixel.some((value, channel) => Math.abs(value - b[index][channel]) > 6)).length / a.length;

const LAYERS = "{ lips: { blend: 'multiply', color: '#20f' } }";

/** What each is given beside a preset of its own name. */
const CASES = {
  silk: 'effects: [l.silk()]',
  shine: 'effects: [l.silk(), l.shine()]',
  dye: 'effects: [l.dye()]',
  glow: 'effects: [l.glow()]',
  flow: 'effects: [l.flow()]',
  sway: 'effects: [l.sway()]',
  overlays: `effects: [l.overlays({ layers: { a: { space: 'uv2' }, b: { space: 'screen', scrolls: true } } })]`,
  clearCoat: 'effects: [l.clearCoat()]',
  matcap: "effects: [l.matcap({ blend: 'add' })]",
  dissolve: 'effects: [l.dissolve()]',
  liveMakeup: `effects: [l.liveMakeup({ layers: ${LAYERS} })]`,
  pbr: 'base: l.pbr({ baseColor, normal, orm: map, occlusion: map, vertexColor: true, castsShadow: true })',
  toon: "base: l.toon({ baseColor, normal, outline: 'screen' })",
  hair: 'base: l.hair({ baseColor, shift: map })',
  unlit: "base: l.unlit({ baseColor, alpha: 'blend' })",
  eye: 'base: l.eye()',
  animeFace: 'base: l.animeFace({ baseColor })',
  commercialMaster: '',
  defaultEngine: `options: [['morphing', 'skinning', 'instancing']],
    engine: l.defaultEngine({ shadows: true, pointLights: true, imageLighting: true, fog: true, toneMapping: 'aces' })`,
  bakedMakeup: `base: l.pbr({ skin: true, baseColor: l.bakedMakeup('face', { baseColor, layers: ${LAYERS}, size: 32 }).texture })`,
};

const VALUES = {
  dye: { dye: { regions: [{ color: '#2040ff' }] } },
  sway: { sway: { reach: [0.2, 0, 0] } },
  clearCoat: { clearCoat: { roughness: 0.3 } },
  dissolve: { dissolve: { amount: 0.1 } },
};

function moduleOfCase(name) {
  const presets = `presets: ${JSON.stringify({ [name]: VALUES[name] ?? {} })}`;
  return name === 'commercialMaster'
    ? moduleOf(`l.commercialMaster({ name: 'satin', ${presets} })`)
    : satin(`${presets}, ${CASES[name] ?? ''}`);
}

test('the cases have every base and effect that needs no options', () => {
  const isPart = (make) => {
    try {
      return ['Base', 'Effect'].includes(make().constructor.name);
    } catch {
      return false;
    }
  };
  const parts = Object.keys(library).filter((name) => isPart(library[name]));
  expect(parts.length).toBeGreaterThanOrEqual(10);
  expect(Object.keys(CASES)).toEqual(expect.arrayContaining(parts));
});

test('each base and effect changes the ball and leaves it whole, alike on both back ends', async () => {
  const { project, pages, expectOfAll } = await serve(moduleOfCase('plain'));
  const outcome = `(${fault})() || Object.keys(globalThis.drawn?.presets ?? {})[0]`;
  await expectOfAll(outcome, 'plain');
  expect(await Promise.all(pages.map((page) => page.title()))).toEqual(['Satin on WebGPU', 'Satin on WebGL2']);
  const plain = await pictureOf(pages[0]);
  const background = plain.map(() => plain[0]);
  for (const name of Object.keys(CASES)) {
    project.write({ 'src/satin.ts': moduleOfCase(name) });
    await expectOfAll(outcome, name);
    const [webGpu, webGl2] = [await pictureOf(pages[0]), await pictureOf(pages[1])];
    expect(difference(webGpu, background), name).toBeGreaterThan(0.5);
    expect(difference(webGpu, plain), name).toBeGreaterThan(0.02);
    // Only WebGL2 smooths edges.
    expect(difference(webGpu, webGl2), name).toBeLessThan(0.05);
  }
}, 300_000);

test('a fault while drawing shows, and goes when the edit is undone', async () => {
  const plain = moduleOfCase('plain');
  const lacking = moduleOf(`m.program('satin', { attributes: { wind: m.vec4 },
    vertex: ({ attributes }) => ({ position: attributes.wind }), fragment: () => m.vec4(1) })`);
  const { project, pages, expectOfAll } = await serve(plain);
  const outcome = `(${fault})() || globalThis.drawn?.kind`;
  await expectOfAll(outcome, 'material');
  const before = await pictureOf(pages[0]);
  const undo = async () => {
    project.write({ 'src/satin.ts': plain });
    await expectOfAll(outcome, 'material');
    for (const page of pages)
      await expectSoon(async () => difference(await pictureOf(page), before)).toBeLessThan(0.05);
  };
  project.write({ 'src/satin.ts': lacking });
  await expectOfAll(outcome, 'The mesh lacks the attribute wind.');
  await undo();
  expect(pages.map(({ loads }) => loads)).toEqual([1, 1]);

  project.write({ 'src/satin.ts': lacking });
  await expectOfAll(outcome, 'The mesh lacks the attribute wind.');
  for (const page of pages) await page.reload();
  await expectOfAll(outcome, expect.stringContaining('There is no block Draw.'));
  await undo();
});

test("our own writes to the lock file never reload the page, and someone else's take effect", async () => {
  const withMasks = (names) => satin(`effects: [${names.map((name) => `l.glow({ name: '${name}' })`)}]`);
  const { project, pages, expectOfAll } = await serve(withMasks(['a']), ['WebGL2']);
  await expectOfAll(drawnMasks, 'a r');
  for (const [names, masks] of [
    [['b', 'a'], 'a r,b g'],
    [['c', 'b', 'a'], 'a r,b g,c b'],
    [['d', 'a'], 'a r,d a'],
  ]) {
    project.write({ 'src/satin.ts': withMasks(names) });
    await expectOfAll(drawnMasks, masks);
  }
  const lock = { formatVersion: 1, masks: { satin: { d: 'masks0.g', a: 'masks0.b' } } };
  project.write({ 'mordant.lock.json': JSON.stringify(lock) });
  await expectOfAll(drawnMasks, 'd g,a b');
  // One update for each edit, and none for what the builds wrote.
  expect(await pages[0].evaluate(() => globalThis.updates)).toBe(4);

  // Its masks would now be placed afresh.
  rmSync(join(project.folder, 'mordant.lock.json'));
  await expectSoon(() => pages[0].locator('vite-error-overlay .window').allInnerTexts()).toEqual([
    expect.stringContaining('`a` would move from masks0.b to masks0.g'),
  ]);
  project.write({ 'mordant.lock.json': JSON.stringify(lock) });
  await expectSoon(() => pages[0].locator('vite-error-overlay').count()).toBe(0);
  expect(pages[0].loads).toBe(1);
});
