import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { addressIn, colorOf, expectSoon, near } from '../support/pages.js';
import { example, Project } from '../support/project.js';
import { starter, VITE } from '../support/starter.js';

const build = (project) => project.exec(process.execPath, VITE, 'build');
const typeErrors = (project) =>
  project
    .exec(process.execPath, 'node_modules/typescript/bin/tsc')
    .stdout.split('\n')
    .filter((line) => line.includes('error TS'));

describe('vite build', () => {
  test("ships each back end's code apart and no compiler, and the starter's declarations are what it writes", async () => {
    const project = starter();
    expect(build(project)).toMatchObject({ status: 0, stderr: '' });
    const scripts = Object.values(project.snapshot('dist/assets'));
    expect(
      ['#version 300 es', 'var<uniform>', 'ShaderError'].map(
        (text) => scripts.filter((script) => script.includes(text)).length,
      ),
    ).toEqual([1, 1, 0]);
    expect(scripts.filter((script) => script.includes('#version 300 es') && script.includes('var<uniform>'))).toEqual(
      [],
    );
    await expect(project.read('src/satin.mordant.d.ts')).toMatchFileSnapshot(
      '../../examples/starter/src/satin.mordant.d.ts',
    );
  });

  test("the starter's material can be renamed, and its parameters keep their types", () => {
    const project = starter();
    project.write({
      'src/satin.ts': project.read('src/satin.ts').replace("'satin'", "'velvet'"),
      'src/use.ts': `import type { View } from './view.js';
declare const { material }: View;
material.params.set({ rim: { power: 2 } });
material.params.set({ rim: { powr: 2 } });`,
    });
    expect(build(project).status).toBe(0);
    expect(typeErrors(project)).toEqual([expect.stringContaining('src/use.ts(4,')]);
  });

  test('exports a table that the module only reads', () => {
    const project = starter({
      'src/cheek.ts': `import { material } from 'mordant';
import { pbr } from 'mordant/materials';
export default material('cheek', { base: pbr({ skin: true }) });`,
    });
    project.write({
      'index.html': `<script type="module">import { skinTable } from './src/cheek.mordant'; console.log(skinTable);</script>`,
    });
    expect(build(project)).toMatchObject({ status: 0 });
    expect(project.read('src/cheek.mordant.d.ts')).toContain('as skinTable');
  });

  test('gives stock tsc the names of everything, for named exports and lists too', () => {
    const wrong = [
      'material.params.set({ rim: { powr: 2 } });',
      "material.params.set({ rim: { power: '2' } });",
      "material.setTexture('basecolor', undefined);",
      "material.block('Frame').set({ lightColour: [1, 1, 1] });",
      "material.block('Skin');",
      "runtime.use(material, 'shadow');",
      "runtime.createMaterial(gown, { tier: 'ultra' });",
      "runtime.createMaterial(both[0], { tier: 'low' });",
    ];
    const project = starter({
      'mordant.config.ts': 'export default {};',
      'src/set.ts': `import { commercialMaster } from 'mordant/materials';
import satin from './satin.js';
export const gown = commercialMaster({ name: 'gown', presets: { plain: {} } });
export const both = [satin, gown];`,
      'src/main.ts': `import { WebGl2Runtime } from 'mordant/runtime';
import satin from './satin.mordant';
import { both, gown } from './set.mordant';
const runtime = new WebGl2Runtime(document.createElement('canvas').getContext('webgl2')!);
const [material, dyed] = [await runtime.createMaterial(satin), await runtime.createMaterial(both[1], { tier: 'low' })];
dyed.params.reset(dyed.presets.plain); dyed.setTexture('masks0', undefined); runtime.use(dyed, 'shadow');
${wrong.join('\n')}`,
    });
    expect(build(project).status).toBe(0);
    expect(typeErrors(project).map((line) => Number(/^src\/main\.ts\((\d+)/.exec(line)?.[1]))).toEqual(
      wrong.map((_, index) => index + 7),
    );
    expect(project.read('mordant.lock.json')).toContain('dye0');
  });

  test("fails on the config's budget, and on a fault at the author's line", () => {
    const project = starter({ 'mordant.config.ts': "export default { budgets: { '*': { samples: 0 } } };" });
    expect(build(project)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('takes 1 samples a pixel, but its budget is 0'),
    });
    project.write({
      'src/satin.ts': example('starter/src/satin.ts').replace('params.color * edge', 'params.color * view.xy'),
    });
    expect(build(project)).toMatchObject({ status: 1, stderr: expect.stringContaining('at src/satin.ts:8:') });
  });

  test('moves no mask unnoticed when a material is renamed or the lock file is lost', () => {
    const glowing = (name, masks) => `import { material } from 'mordant';
import { glow, pbr } from 'mordant/materials';
export default material('${name}', { base: pbr(), effects: [${masks.map((mask) => `glow({ name: '${mask}' })`)}] });`;
    const project = starter({ 'src/satin.ts': glowing('satin', ['hem', 'belt']) });
    const refusal = { status: 1, stderr: expect.stringContaining('`belt` would move from masks0.g to masks0.r') };
    expect(build(project).status).toBe(0);
    project.write({ 'src/satin.ts': glowing('gown', ['belt', 'hem']) });
    expect(build(project)).toMatchObject(refusal);
    rmSync(join(project.folder, 'mordant.lock.json'));
    expect(build(project)).toMatchObject(refusal);
    project.write({ 'src/satin.ts': glowing('satin', ['belt', 'hem']) });
    expect(build(project)).toMatchObject(refusal);
    rmSync(join(project.folder, 'src/satin.mordant.d.ts'));
    expect(build(project).status).toBe(0);
    expect(JSON.parse(project.read('mordant.lock.json')).masks).toEqual({
      satin: { belt: 'masks0.r', hem: 'masks0.g' },
    });
  });

  test('never overwrites declarations that it did not write', () => {
    const project = starter({ 'src/satin.mordant.d.ts': '// mine' });
    expect(build(project).stderr).toContain('did not write it');
    expect(project.read('src/satin.mordant.d.ts')).toBe('// mine');
  });
});

describe('the dev server', () => {
  let browser;
  beforeAll(async () => void (browser = await launchChromium()));
  afterAll(() => browser.close());

  const flat = (color, more = '') => `import { fullscreen, param, vec4 } from 'mordant';
import { green } from './green.js';
export default fullscreen('flat', { params: { ${more} red: param.float(0) },
  fragment: ({ params }) => vec4(${color}, 1) });`;

  async function serve(shader) {
    const project = starter({
      'src/flat.ts': shader,
      'src/green.ts': 'export const green = 0.4;',
      'src/main.ts': `import { WebGl2Renderer } from 'mordant/runtime';
import flat from './flat.mordant';
const renderer = new WebGl2Renderer(document.querySelector('canvas').getContext('webgl2'));
const material = await renderer.createMaterial(flat);
globalThis.material = material;
requestAnimationFrame(function frame() { renderer.draw(material); requestAnimationFrame(frame); });`,
    });
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const server = project.start(VITE, '--host', '127.0.0.1', '--port', '0');
    await page.goto(await addressIn(server));
    return {
      server,
      project,
      page,
      expectColor: (color) => expectSoon(() => colorOf(page.locator('canvas')).catch(() => [])).toEqual(near(color)),
      expectOverlay: (text) =>
        expectSoon(() => page.locator('vite-error-overlay .window').allInnerTexts()).toEqual([
          expect.stringMatching(text),
        ]),
    };
  }

  test('reloads edits in place, keeps values, and shows a fault in the overlay until it is mended', async () => {
    const { server, project, page, expectColor, expectOverlay } = await serve(flat('params.red, green, 0'));
    await expectColor([0, 102, 0]);
    // A reload of the page would lose this.
    await page.evaluate(() => globalThis.material.params.set({ red: 0.8 }));
    project.write({ 'src/flat.ts': flat('params.red, green, params.blue', 'blue: param.float(0.2),') });
    await expectColor([204, 102, 51]);
    project.write({ 'src/green.ts': 'export const green = 1;' });
    await expectColor([204, 255, 51]);
    expect(project.read('src/flat.mordant.d.ts')).toContain('blue?: number');

    project.write({ 'src/flat.ts': flat('params.red & 2, green, 0') });
    await expectOverlay(/at src\/flat\.ts:4:45[^]*params\.red & 2/);
    project.write({ 'src/flat.ts': `${flat('0, 0, 0')} console.log('stuck'); for (;;);` });
    await server.next(/stuck/);
    project.write({ 'src/flat.ts': flat('green, params.red, 0') });
    await expectColor([255, 204, 0]);
  });

  test('builds only what a module imports, and nothing that an address names', async () => {
    const outside = new Project({ 'other.ts': example('steps.ts') }, 'mordant-outside-');
    const address = await addressIn(starter().start(VITE, '--host', '127.0.0.1', '--port', '0'));
    const textOf = async (path) => (await fetch(new URL(path, address))).text();
    for (const path of [
      `/@fs${outside.folder}/other.mordant.js`,
      `/@id/__x00__mordant:${outside.folder}/other.ts.mordant?import`,
    ])
      expect(await textOf(path)).not.toContain('CompiledShader');
    expect(Object.keys(outside.snapshot('.'))).toEqual(['other.ts']);
  });

  test('recovers from a fault in the first build', async () => {
    const { project, expectColor, expectOverlay } = await serve(flat('0, green, 0').replace('green.js', 'later.js'));
    await expectOverlay(/Could not resolve/);
    project.write({ 'src/later.ts': 'export const green = 0.2;' });
    await expectColor([0, 51, 0]);
  });
});
