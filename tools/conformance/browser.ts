import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { launchChromium } from './chromium.js';
import { type KernelResult, type PreparedRun } from './kernels/run.js';
import { requireNagaAccepts } from './naga.js';
import type * as Rigs from './page/index.js';
import type { OriginalScene } from './page/original.js';
import { prepareScene, type Picture, type PreparedScene, type Scene } from './scene.js';

declare const rigs: typeof Rigs;

/** WebGL2 and WebGPU in one headless Chromium. */
export class BrowserRig {
  private constructor(
    private readonly server: Server,
    private readonly browser: Browser,
    private readonly page: Page,
  ) {}

  static async launch(): Promise<BrowserRig> {
    const entry = fileURLToPath(new URL('page/index.ts', import.meta.url));
    const { outputFiles } = await build({ entryPoints: [entry], bundle: true, globalName: 'rigs', write: false });
    const browser = await launchChromium();
    // WebGPU needs a secure context, which a page from loopback is.
    const server = createServer((_, response) =>
      response.setHeader('content-type', 'text/html').end('<!doctype html>'),
    );
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
    await page.addScriptTag({ content: outputFiles[0]!.text });
    return new BrowserRig(server, browser, page);
  }

  async webgl2(scene: Scene): Promise<Picture> {
    return this.page.evaluate((prepared) => rigs.drawWithWebGl2(prepared), await prepareScene(scene, 'glsl-es'));
  }

  async webgpu(scene: Scene): Promise<Picture> {
    const prepared = await prepareScene(scene, 'wgsl');
    for (const { code } of prepared.draws) for (const stage of Object.values(code)) requireNagaAccepts(stage as string);
    return this.drawOnWebGpu(prepared);
  }

  drawOnWebGpu(scene: PreparedScene): Promise<Picture> {
    return this.page.evaluate((prepared) => rigs.drawWithWebGpu(prepared), scene);
  }

  dispatch(run: PreparedRun): Promise<KernelResult> {
    requireNagaAccepts(run.code);
    return this.page.evaluate((given) => rigs.dispatchWithWebGpu(given), run);
  }

  /** Throws the browser's complaint if WebGL refuses the shader. */
  original(scene: OriginalScene): Promise<Picture> {
    return this.page.evaluate((given) => rigs.drawOriginal(given), scene);
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.server.close();
  }
}
