/** The ways in which a picture of the manual is made. They need a build. */

import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import pLimit from 'p-limit';
import sharp from 'sharp';

/** The arguments of one `mordant render`. */
export interface View {
  /** Under `examples/`, without the extension. */
  readonly module: string;
  readonly shader: string;
  /** Under `examples/scenes/`. */
  readonly scene: string;
  readonly params?: object;
  readonly uniforms?: object;
  readonly size?: string;
  readonly background?: string;
}

/** One view, several side by side, or a script that takes the name of the file to write. */
export type Picture = View | { readonly panels: readonly View[] } | { readonly script: string };

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Returns what the commands printed. */
export function drawPicture(picture: Picture, file: string): Promise<string> {
  if ('script' in picture) return runNode(['--import', 'tsx', picture.script, file]);
  return 'panels' in picture ? drawPanels(picture.panels, file) : drawView(picture, file);
}

const runNode = async (args: readonly string[]): Promise<string> =>
  (await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout;

function drawView(view: View, out: string): Promise<string> {
  const { module, shader, scene, params = {}, uniforms = {}, size = '400', background = '#2a2d34' } = view;
  const options = {
    shader,
    scene: `examples/scenes/${scene}.ts`,
    params: JSON.stringify(params),
    uniforms: JSON.stringify(uniforms),
    size,
    background,
    out,
  };
  const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  return runNode(['dist/cli/src/main.js', 'render', `examples/${module}.ts`, ...flags, '--antialias']);
}

async function drawPanels(panels: readonly View[], file: string): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'mordant-panels-'));
  try {
    const files = panels.map((_, index) => join(folder, `${index}.png`));
    const printed = await pLimit(availableParallelism()).map(panels, (view, index) => drawView(view, files[index]!));
    await sharp(files, { join: { across: files.length } })
      .removeAlpha()
      .png({ compressionLevel: 9, adaptiveFiltering: true })
      .toFile(file);
    return `${printed.join('')}Joined them into ${file}\n`;
  } finally {
    await rm(folder, { recursive: true });
  }
}
