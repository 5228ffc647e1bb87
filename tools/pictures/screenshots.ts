/** Takes the manual's screenshots again. It runs from the repository's root, after a build. */

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import sharp from 'sharp';
import { launchChromium } from '../conformance/chromium.js';

const [MAIN, MASTER] = ['dist/cli/src/main.js', 'examples/commercial-master.ts'];
const PATIENCE = 300_000;

const browser = await launchChromium();
const page = await browser.newPage({
  viewport: { width: 1000, height: 720 },
  deviceScaleFactor: 2,
  reducedMotion: 'reduce',
});
page.setDefaultTimeout(PATIENCE);
const save = async (file: string, width: number): Promise<unknown> =>
  sharp(await page.screenshot())
    .resize(width)
    .toFile(file);

execFileSync(process.execPath, [MAIN, 'report', MASTER, '--html', 'out/report.html']);
await page.goto(pathToFileURL(resolve('out/report.html')).href);
await save('docs/report.png', 1000);

const server = spawn(process.execPath, [MAIN, 'preview', MASTER, '--scene', 'examples/scenes/gown.ts'], {
  stdio: ['ignore', 'pipe', 2],
});
try {
  await page.setViewportSize({ width: 1280, height: 820 });
  await page.goto(/http:\S+/.exec(String(await once(server.stdout!, 'data')))![0]);
  await page.waitForSelector('body[aria-busy=false] .bar');
  await page.locator('#presets select').selectOption('festival');
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await save('docs/preview.png', 1600);
} finally {
  server.kill();
  await browser.close();
}
