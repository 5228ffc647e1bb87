import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { chromium, type Browser, type Page } from 'playwright-core';
import type * as Rigs from './page/index.js';
import { prepareScene, type Picture, type PreparedScene, type Scene } from './scene.js';

declare const rigs: typeof Rigs;

// SwiftShader gives both APIs with no GPU, and the same pixels on every machine.
const FLAGS = [
  '--enable-unsafe-webgpu',
  '--use-webgpu-adapter=swiftshader',
  '--use-angle=swiftshader',
  '--enable-unsafe-swiftshader',
  // Without these, a WebGPU canvas is blank in a screenshot.
  '--enable-features=Vulkan',
  '--use-vulkan=swiftshader',
];

function findChromium(): string {
  const onPath = (process.env['PATH'] ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)));
  const found = process.env['CHROMIUM'] ?? onPath.find(existsSync);
  if (!found) throw new Error('The conformance suite needs Chromium. Install it, or set CHROMIUM to its path.');
  return found;
}

export const launchChromium = (): Promise<Browser> => chromium.launch({ executablePath: findChromium(), args: FLAGS });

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
    return this.drawOnWebGpu(await prepareScene(scene, 'wgsl'));
  }

  drawOnWebGpu(scene: PreparedScene): Promise<Picture> {
    return this.page.evaluate((prepared) => rigs.drawWithWebGpu(prepared), scene);
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.server.close();
  }
}
