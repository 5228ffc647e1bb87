import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser } from 'playwright-core';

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
