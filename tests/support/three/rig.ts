/** Opens the page of `page.ts` in Chromium, with the shaders of `shaders.ts` compiled for it. */

import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { launchChromium } from '../../../tools/conformance/chromium.js';
import { ROOT } from '../project.js';
import { bundleOf } from '../shaders.js';
import { REBUILT, SHADERS } from './shaders.js';

async function serve() {
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'tests/support/three/page.ts')],
    alias: {
      'mordant/three': join(ROOT, 'packages/engines/src/three-web.ts'),
      'mordant/runtime': join(ROOT, 'packages/runtime/src/index.ts'),
    },
    bundle: true,
    globalName: 'rig',
    write: false,
    logLevel: 'error',
  });
  const server = createServer(({ url }, response) =>
    url === '/rig.js'
      ? response.setHeader('content-type', 'text/javascript; charset=utf-8').end(outputFiles[0].text)
      : response.setHeader('content-type', 'text/html').end('<!doctype html><script src="/rig.js"></script>'),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return server;
}

/** Gives a function that runs code in the page. A test fails if three.js or the browser complains during it. */
export function useThreePage(bundles = { main: SHADERS, rebuilt: REBUILT }) {
  let server, browser, page;
  const complaints = [];
  beforeAll(async () => {
    [server, browser] = await Promise.all([serve(), launchChromium()]);
    page = await browser.newPage();
    page.on('pageerror', ({ message }) => complaints.push(message));
    page.on('console', (message) => {
      if (/^(error|warning)$/.test(message.type()) && !/GPU stall|CONTEXT_LOST/.test(message.text()))
        complaints.push(message.text());
    });
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    for (const [name, shaders] of Object.entries(bundles)) {
      const { manifest, files } = await bundleOf(shaders, 'glsl-es');
      const texts = Object.fromEntries([...files].filter(([file]) => file.endsWith('.glsl')));
      await page.evaluate((bundle) => rig.addBundle(...bundle), [name, manifest, texts]);
    }
  });
  beforeEach(() => page.evaluate(() => rig.reset()));
  afterEach(() => expect(complaints.splice(0)).toEqual([]));
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });
  // Functions go as text, which `evaluate` does not do for arguments.
  const spell = (value) => (typeof value === 'function' ? String(value) : JSON.stringify(value));
  return (action, ...args) => page.evaluate(`(${action})(${args.map(spell).join()})`);
}

export const bytesOf = (picture) => Buffer.from(picture, 'base64');

/** At a share of the way across and down a square picture. */
export function pixelOf(picture, x = 0.5, y = 0.5) {
  const bytes = bytesOf(picture);
  const side = Math.sqrt(bytes.length / 4);
  const start = (Math.floor(y * side) * side + Math.floor(x * side)) * 4;
  return [...bytes.subarray(start, start + 4)];
}

/** In steps of 255, over the red, green and blue of the pixels that `isCounted` picks by their index. */
export function difference(first, second, isCounted = () => true) {
  const [one, other] = [first, second].map(bytesOf);
  const steps = [];
  for (let index = 0; index < one.length; index++)
    if (index % 4 < 3 && isCounted(index >> 2)) steps.push(Math.abs(one[index] - other[index]));
  steps.sort((a, b) => a - b);
  return { mean: steps.reduce((sum, step) => sum + step) / steps.length, most: steps[Math.floor(steps.length * 0.99)] };
}

/** With `THREE_PICTURES` set to a folder, leaves the pictures there, side by side, for a person to look at. */
export async function keep(name, pictures, width) {
  const folder = process.env.THREE_PICTURES;
  if (!folder) return;
  const { length } = bytesOf(pictures[0]);
  const raw = { width: (width ??= Math.sqrt(length / 4)), height: length / 4 / width, channels: 4 };
  await sharp({ create: { ...raw, width: width * pictures.length, background: '#000' } })
    .composite(pictures.map((picture, index) => ({ input: bytesOf(picture), raw, left: index * width, top: 0 })))
    .removeAlpha()
    .toFile(join(folder, `${name.replaceAll(/\W+/g, '-')}.png`));
}
