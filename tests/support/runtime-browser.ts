/** A page in Chromium with the apps of `runtime-page.js` as `apps`, and the files of some shaders as `bundles`. */

import { createServer } from 'node:http';
import { join } from 'node:path';
import { build } from 'esbuild';
import { compile } from 'mordant/compiler';
import { afterAll } from 'vitest';
import { launchChromium } from '../../tools/conformance/chromium.js';
import { ROOT } from './project.js';

/** Call it at the top of a test file. The result opens the page, which is closed after the file's last test. */
export function runtimePage() {
  let browser, server;
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });
  return async (shaders) => {
    const { report, bundles } = await compile(shaders, { targets: ['glsl-es', 'wgsl'], instrumented: true });
    if (!report.ok) throw new Error(report.diagnostics[0].message);
    // WebGPU needs a secure origin, which loopback is.
    server = createServer((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>'),
    );
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    browser = await launchChromium();
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const { outputFiles } = await build({
      entryPoints: [join(ROOT, 'tests/support/runtime-page.js')],
      bundle: true,
      write: false,
      globalName: 'apps',
      alias: { 'mordant/runtime': join(ROOT, 'dist/runtime/src/index.js') },
    });
    await page.addScriptTag({ content: outputFiles[0].text });
    const files = Object.fromEntries(
      Object.entries(bundles).map(([target, bundle]) => [target, Object.fromEntries(bundle.files)]),
    );
    await page.evaluate((given) => void (globalThis.bundles = given), files);
    return page;
  };
}
