/** Draws the particles example in Chromium, into the file that it is given. It runs from the repository's root, after a build. */

import sharp from 'sharp';
import { createServer } from 'vite';
import { launchChromium } from '../conformance/chromium.js';

const [WIDTH, HEIGHT] = [1280, 720];

/** As text, since Vite and not Node must resolve its imports. */
const DRAW = `(async () => {
  const [{ startGalaxy }, { PORTRAIT }] = await Promise.all([import('/scene.ts'), import('/camera.ts')]);
  const device = await (await navigator.gpu.requestAdapter()).requestDevice();
  const canvas = Object.assign(document.createElement('canvas'), { width: ${WIDTH}, height: ${HEIGHT} });
  const context = canvas.getContext('webgpu');
  context.configure({ device, format: 'rgba8unorm' });
  const galaxy = await startGalaxy(device, 'rgba8unorm');
  galaxy.draw(context.getCurrentTexture(), 0, PORTRAIT);
  return canvas.toDataURL();
})()`;

const server = await createServer({
  root: 'examples/particles',
  server: { host: '127.0.0.1', port: 0 },
  logLevel: 'warn',
});
const browser = await launchChromium();
try {
  const page = await browser.newPage();
  // The example's own page would draw without end.
  const blank = `${(await server.listen()).resolvedUrls!.local[0]}blank`;
  await page.route(blank, (route) => route.fulfill({ contentType: 'text/html', body: '<!doctype html>' }));
  await page.goto(blank);
  const url = await page.evaluate<string>(DRAW);
  await sharp(Buffer.from(url.split(',')[1]!, 'base64'))
    .removeAlpha()
    .png({ compressionLevel: 9 })
    .toFile(process.argv[2]!);
} finally {
  await browser.close();
  await server.close();
}
