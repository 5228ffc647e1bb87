import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { buildProgram, calls, HOST_SOURCE, runHost } from '../../tools/conformance/packing/host.js';
import { CLANG, PACK_HEADER_FOLDER, STRICT } from '../support/native.js';
import { callsSetting } from '../support/packing.js';
import { Project, ROOT } from '../support/project.js';
import { STORED, storedBundle, storedBytes, storedJson, storedValues } from '../support/release.js';

const NATIVE_TARGETS = ['msl', 'glsl-es', 'spirv'];

test("today's C library packs from each old .params file the bytes that 0.1.0 did", async () => {
  const host = join(new Project().folder, 'host');
  await buildProgram(HOST_SOURCE, 'sanitized C99', host);
  const { defaults, saved } = storedJson('packed.json');
  for (const target of NATIVE_TARGETS) {
    const open = calls.open(storedBytes(`bundles/${target}/cloak.params`));
    const replies = await runHost(host, [open, calls.pack(), ...callsSetting(storedValues().saved), calls.pack()]);
    expect(new Set(replies.map(({ status }) => status))).toEqual(new Set(['ok']));
    expect([replies[1], replies.at(-1)].map(({ block }) => Buffer.from(block).toString('hex'))).toEqual([
      defaults,
      saved,
    ]);
  }
});

test.each(NATIVE_TARGETS)("the old header of the %s bundle compiles beside today's C library", (target) => {
  const project = new Project({ 'host.c': '#include "mordant_pack.h"\n#include "mordant_bundle.h"\n' });
  const folders = [PACK_HEADER_FOLDER, join(STORED, 'bundles', target)].flatMap((folder) => ['-I', folder]);
  expect(project.exec(CLANG, '-x', 'c', '-std=c99', ...STRICT, ...folders, '-fsyntax-only', 'host.c')).toMatchObject({
    status: 0,
    stderr: '',
  });
});

async function openRuntimePage() {
  const server = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<!doctype html>'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'tests/support/runtime-page.js')],
    alias: { 'mordant/runtime': join(ROOT, 'dist/runtime/src/index.js') },
    bundle: true,
    write: false,
    globalName: 'apps',
  });
  await page.addScriptTag({ content: outputFiles[0].text });
  return page;
}

test("today's runtime draws the old bundles on WebGL2 and WebGPU", async () => {
  const page = await openRuntimePage();
  const bundles = { 'glsl-es': storedBundle('glsl-es'), wgsl: storedBundle('wgsl') };
  for (const backend of ['webgl2', 'webgpu']) {
    const pixels = await page.evaluate(
      async (given) => {
        const { create, show, ownTexture } = await globalThis.apps.startApp(given.backend, given.bundles);
        const [glaze, cloak] = [await create('glaze'), await create('cloak')];
        glaze.params.set({ tint: [1, 0.5, 0] });
        cloak.params.set({ unlit: { color: [0, 0, 0, 1] }, ...given.saved });
        cloak.setTexture('masks0', ownTexture(Uint8Array.of(0, 0, 255, 0)));
        const identity = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
        cloak.block('Frame').set({ viewProjection: identity });
        cloak.block('Draw').set({ model: identity });
        const position = Float32Array.of(-1, -1, 0.5, 3, -1, 0.5, -1, 3, 0.5);
        return [await show(glaze), await show(cloak, { attributes: { position, uv: new Float32Array(6) } })];
      },
      { backend, bundles, saved: storedValues().saved },
    );
    // The paper's neutral colour, tinted; and the lining over the saved power, 1 / 3.5, in sRGB.
    expect(pixels, backend).toEqual([
      [51, 51, 0, 255],
      [146, 146, 146, 255],
    ]);
  }
});
