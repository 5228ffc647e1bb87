import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { render as renderShader } from '@mordant/compiler';
import { ShaderError, type Shader } from '@mordant/ir';
import { readImage, writePng } from '../images.js';
import { loadShaders } from '../load/load-shaders.js';
import { printable } from '../output/text.js';
import { EXIT, UsageError } from '../usage-error.js';
import { conclude } from './faults.js';

interface RenderOptions {
  readonly out: string;
  readonly shader?: string;
  readonly tier?: string;
  readonly pass?: readonly string[];
  readonly size?: string;
  readonly params?: string;
  readonly uniforms?: string;
  readonly texture?: readonly string[];
  readonly half?: boolean;
}

export async function render(file: string, options: RenderOptions): Promise<number> {
  const imageFiles = groupTextures(options.texture ?? []);
  if (!/\.png$/i.test(options.out)) throw new UsageError(`--out must name a .png file, not ${options.out}.`);
  if ([...imageFiles.values()].flat().some((input) => resolve(input) === resolve(options.out))) {
    throw new UsageError(`${options.out} is one of the textures, and would be overwritten.`);
  }
  const settings = {
    ...parseSize(options.size),
    params: parseJson('--params', options.params),
    uniforms: parseJson('--uniforms', options.uniforms),
  };
  const textures = Object.fromEntries(
    await Promise.all([...imageFiles].map(async ([name, files]) => [name, await readImage(files)])),
  );
  try {
    const shader = chooseShader(await loadShaders([file]), options.shader);
    const picture = renderShader(shader, {
      ...settings,
      textures,
      variant: options.tier,
      passes: options.pass,
      half: options.half,
      guarded: true,
    });
    await writePng(options.out, picture);
    const neutral =
      picture.neutralTextures.length === 0 ? '' : `, with a plain colour for ${picture.neutralTextures.join(', ')}`;
    process.stdout.write(printable(`Wrote ${options.out}${neutral}\n`));
    return EXIT.success;
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return conclude(error.diagnostics);
  }
}

function chooseShader(exported: readonly Shader[], name: string | undefined): Shader {
  const shaders = [...new Set(exported)];
  const matches = shaders.filter((shader) => shader.name === (name ?? shader.name));
  if (matches.length === 1) return matches[0]!;
  throw new UsageError(
    `Choose a shader with --shader. The choices are: ${shaders.map((shader) => shader.name).join(', ')}.`,
  );
}

function groupTextures(assignments: readonly string[]): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const assignment of assignments) {
    const [, name, file] = /^([^=]+)=(.+)$/s.exec(assignment) ?? [];
    if (!name || !file) throw new UsageError(`--texture takes NAME=FILE, not ${assignment}.`);
    files.set(name, [...(files.get(name) ?? []), file]);
  }
  return files;
}

function parseSize(size: string | undefined): { width?: number; height?: number } {
  if (size === undefined) return {};
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(size) ?? [];
  if (!width) throw new UsageError(`--size takes 512 or 640x360, not ${size}.`);
  return { width: Number(width), height: Number(height) };
}

/** An object written in place, or the name of a file that holds one. */
function parseJson(option: string, argument: string | undefined): Record<string, object> | undefined {
  if (argument === undefined) return undefined;
  try {
    return JSON.parse(
      argument.trimStart().startsWith('{') ? argument : new TextDecoder().decode(readFileSync(argument)),
    ) as Record<string, object>;
  } catch (error) {
    throw new UsageError(
      `${option} takes a JSON object or a UTF-8 file with one, but ${argument} is neither: ${(error as Error).message}`,
    );
  }
}
