import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { addressIn, colorOf, expectSoon } from '../support/pages.js';
import { example, Project, ROOT } from '../support/project.js';
import { VITE } from '../support/starter.js';

function copyOfExample(files = {}) {
  const project = new Project({ 'package.json': '{ "type": "module" }' }, 'mordant particles-');
  cpSync(join(ROOT, 'examples/particles'), project.folder, { recursive: true });
  project.write(files);
  project.link('vite', 'typescript', 'wgpu-matrix');
  return project;
}

/** Draws one frame at a time, and compares the lists with what the CPU makes of the same particles. */
const PROBE = `import { cameraFor } from './camera.js';
import { startGalaxy } from './scene.js';

const device = await (await navigator.gpu.requestAdapter()).requestDevice();
device.addEventListener('uncapturederror', ({ error }) => reportError(new Error(error.message)));
const output = device.createTexture({ size: [96, 64], format: 'rgba8unorm', usage: GPUTextureUsage.RENDER_ATTACHMENT });
const galaxy = await startGalaxy(device, output.format);
const orbit = { yaw: 1, pitch: 0.3, distance: 0.7 };
const { view, focal, pixelsPerUnit } = cameraFor(orbit, output);

/** How far a sprite is inside the view. Near 0, the rounding of floats may decide. */
function marginOf({ position: [x, y, z], radius }) {
  const [across, up, back] = [0, 1, 2].map((row) => view[row] * x + view[4 + row] * y + view[8 + row] * z + view[12 + row]);
  const reach = Math.max(radius, (-1.4 * back) / pixelsPerUnit);
  return Math.min(-back - 0.02, ...[across, up].map((side, axis) => -back - (Math.abs(side) - reach) * focal[axis]));
}

globalThis.probe = {
  galaxy,
  async step(seconds, index) {
    galaxy.draw(output, seconds, orbit);
    return (await galaxy.particles.read(index, 1))[0];
  },
  async compare() {
    const [particles, draws, visible] = await Promise.all([galaxy.particles, galaxy.draws, galaxy.visible].map((buffer) => buffer.read()));
    const lists = draws.map(({ firstVertex, vertexCount }) => visible.slice(firstVertex / 6, (firstVertex + vertexCount) / 6));
    const listed = new Set(lists.flat());
    const margins = particles.map(marginOf);
    return {
      total: particles.length,
      lengths: lists.map(({ length }) => length),
      distinct: listed.size,
      onCpu: margins.filter((margin) => margin > 0).length,
      wrong: margins.filter((margin, index) => Math.abs(margin) > 1e-5 && margin > 0 !== listed.has(index)).length,
      misplaced: lists.flatMap((list, layer) => list.filter((index) => particles[index].isDust !== Number(layer === 1))).length,
    };
  },
};`;

test('the example moves its particles, lists those that the CPU finds in view, draws them, and takes an edit in place', async () => {
  const project = copyOfExample({ 'probe.js': PROBE, 'probe.html': '<script type="module" src="/probe.js"></script>' });
  const address = await addressIn(project.start(VITE, '--host', '127.0.0.1', '--port', '0'));
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 192, height: 108 } });
  const errors = [];
  page.on('pageerror', ({ message }) => errors.push(message));

  await page.goto(address);
  await expectSoon(() => page.textContent('p')).toMatch(/^[1-9]\d+ of \d+ particles are in view/);
  await page.addStyleTag({ content: 'p { display: none }' });
  const canvas = page.locator('canvas');
  const [core, arm, space] = [
    await colorOf(canvas, 0.49, 0.46),
    await colorOf(canvas, 0.43, 0.84),
    await colorOf(canvas, 0.1, 0.1),
  ];
  expect(Math.min(...core)).toBeGreaterThan(200);
  expect(arm[2] - arm[0]).toBeGreaterThan(20);
  expect(Math.max(...space)).toBeLessThan(40);
  await expect(project.read('galaxy.mordant.d.ts')).toMatchFileSnapshot('../../examples/particles/galaxy.mordant.d.ts');

  await page.goto(`${address}probe.html`);
  await expectSoon(() => page.evaluate(() => 'probe' in globalThis)).toBe(true);
  const step = (seconds) => page.evaluate((given) => globalThis.probe.step(given, 30_000), seconds);
  const [before, after] = [await step(0), await step(2)];
  expect(after.phase).toBeCloseTo((before.phase + 0.06 / Math.max(before.orbit, 0.2)) % (2 * Math.PI), 4);
  expect(after.position).not.toEqual(before.position);

  const { total, lengths, distinct, onCpu, wrong, misplaced } = await page.evaluate(() => globalThis.probe.compare());
  expect([wrong, misplaced, lengths.reduce((sum, length) => sum + length)]).toEqual([0, 0, distinct]);
  expect(Math.abs(distinct - onCpu)).toBeLessThan(10);
  expect(Math.min(...lengths, total - distinct)).toBeGreaterThan(5000);

  project.write({
    'galaxy.ts': project.read('galaxy.ts').replace('onDisc + offset', 'onDisc + offset + vec3(0, 100, 0)'),
  });
  await expectSoon(async () => (await step(0)).position[1]).toBeCloseTo(100, 0);
  expect((await step(0)).phase).toBeCloseTo(after.phase, 4);
  expect(errors).toEqual([]);
});

test('stock tsc knows the names and the elements of storage', () => {
  const wrong = [
    "compute.createBuffer(cull, 'visibel');",
    "compute.createBuffer(cull, 'visible', { initial: [{ radius: 1 }] });",
    'particles.write([{ raduis: 1 }]);',
    'particles.write(new Float32Array(16));',
    'compute.bind(light, { draws });',
    'compute.bind(light, { visible: particles });',
    'compute.dispatch(encoder, light, { workgroups: 1 });',
    'compute.dispatch(encoder, cull, { workgroups: 1, invocations: 1 });',
    "compute.createTexture(cull, 'particles', { width: 1, height: 1 });",
    'const text: string = first!.position[0]!;',
  ];
  const project = copyOfExample({
    'use.ts': `import { WebGpuCompute, WebGpuRenderer } from 'mordant/runtime';
import * as shaders from './galaxy.mordant.js';
declare const renderer: WebGpuRenderer, encoder: GPUCommandEncoder, own: GPUBuffer;
const compute = new WebGpuCompute(renderer);
const [cull, light] = [await compute.createKernel(shaders.cull), await renderer.createMaterial(shaders.light)];
const [particles, draws] = [compute.createBuffer(cull, 'particles'), compute.createBuffer(cull, 'draws')];
compute.createBuffer(cull, 'visible').write(new Uint32Array(3));
compute.bind(light, { particles, visible: { buffer: own, offset: 256 } });
const [first] = await particles.read();
const sum: number = first!.position.reduce((total, part) => total + part, first!.radius);
${wrong.map((line) => `// @ts-expect-error\n${line}`).join('\n')}`,
    'tsconfig.json': example('starter/tsconfig.json').replace('["src"]', '["use.ts"]'),
  });
  expect(project.exec(process.execPath, 'node_modules/typescript/bin/tsc')).toMatchObject({ status: 0, stdout: '' });
});
