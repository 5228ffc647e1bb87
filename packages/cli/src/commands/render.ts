import { dirname } from 'node:path';
import { render as renderShader } from '@mordant/compiler';
import type { ModelName, StandIns } from '@mordant/evaluator';
import { toCells } from '@mordant/format';
import { presetsOf, type Shader } from '@mordant/ir';
import { environmentMaxLevelOf } from '@mordant/materials';
import { studioStandIns } from '@mordant/preview/server/studio-sky';
import type { ConfigOption } from '@mordant/project/config/find-config';
import { loadLocked } from '@mordant/project/job/load-project';
import { loadScene, type Scene } from '@mordant/project/load/load-scene';
import { folderOfPresets, imageFilesOf } from '@mordant/project/preset-images';
import { UsageError } from '@mordant/project/usage-error';
import { printable } from '@mordant/report/text';
import { checkPicture } from '../bad-pixels.js';
import { withBakedTextures } from '../bake/baked-textures.js';
import { readImages, writePng } from '../images.js';
import { chooseShader, groupTextures, isInline, parseJson } from './arguments.js';
import { runAndPrintDiagnostics } from './faults.js';

interface RenderOptions extends ConfigOption {
  readonly out: string;
  readonly shader?: string;
  readonly tier?: string;
  readonly pass?: readonly string[];
  readonly size?: string;
  readonly params?: string;
  readonly uniforms?: string;
  readonly texture?: readonly string[];
  readonly half?: boolean;
  readonly model?: ModelName;
  readonly scene?: string;
  readonly preset?: string;
  readonly background?: string;
  readonly antialias?: boolean;
  readonly lock?: string;
}

export async function render(file: string, options: RenderOptions): Promise<number> {
  const imageFiles = groupTextures(options.texture ?? []);
  if (!/\.png$/i.test(options.out)) throw new UsageError(`--out must name a .png file, not ${options.out}.`);
  const size = parseSize(options.size);
  const [params, uniforms] = [parseJson('--params', options.params), parseJson('--uniforms', options.uniforms)];
  const background = parseBackground(options.background);
  const given = await readImages(imageFiles);
  return runAndPrintDiagnostics(async () => {
    const { shaders } = await loadLocked(file, options);
    const ofPreset = shaders.find(({ name }) => name === (params?.['$material'] as unknown));
    const shader = chooseShader(shaders, options.shader ?? ofPreset?.name);
    const scene = options.scene === undefined ? {} : await loadScene(options.scene, shader);
    const preset = choosePreset(shader, options.preset);
    const ofPresets = new Map([
      ...imageFilesOf(preset, folderOfPresets(shader)),
      ...imageFilesOf(params, isInline(options.params ?? '') ? '.' : dirname(options.params ?? '')),
    ]);
    for (const name of imageFiles.keys()) ofPresets.delete(name);
    const textures = { ...(await readImages(ofPresets)), ...given };
    const blocks = merge(scene.uniforms, uniforms);
    const { textures: bound, neutralTextures } = withBakedTextures(
      shader,
      shaders,
      { textures, uniforms: blocks },
      scene.textures,
    );
    const picture = renderShader(shader, {
      ...size,
      mesh: options.model ?? scene.mesh,
      params: [preset, scene.params, params].reduce(merge),
      uniforms: blocks,
      textures: bound,
      storageBuffers: scene.storageBuffers,
      variant: options.tier,
      passes: options.pass,
      half: options.half,
      background,
      antialias: options.antialias,
      standIns: (missing) => standInsFor(missing, scene, bound),
      instrumented: true,
    });
    const faults = checkPicture(shader, picture);
    if (faults.length > 0) return faults;
    await writePng(options.out, picture);
    const plain = [...new Set([...picture.neutralTextures, ...neutralTextures])];
    const neutral = plain.length === 0 ? '' : `, with a plain colour for ${plain.join(', ')}`;
    process.stdout.write(printable(`Wrote ${options.out}${neutral}\n`));
    return [];
  });
}

/** One scene may serve several materials, so it may have textures that this material lacks. */
function standInsFor(
  missing: readonly string[],
  { textures = {} }: Scene,
  bound: NonNullable<Scene['textures']>,
): StandIns {
  const studio = studioStandIns(missing.filter((name) => !Object.hasOwn(textures, name)));
  const sky = bound['environmentSpecular'] ?? textures['environmentSpecular'];
  const values = sky && 'width' in sky ? { environmentMaxLevel: environmentMaxLevelOf(sky.width) } : studio.values;
  return { ...(values && { values }), textures: { ...studio.textures, ...textures } };
}

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Groups are merged field by field. Anything else, a list included, is replaced. */
function merge<T>(below: T, above: T): T {
  if (!isGroup(below) || !isGroup(above)) return above === undefined ? below : above;
  const under = new Map(Object.entries(below));
  const merged = Object.entries(above).map(([name, value]) => [name, merge(under.get(name), value)]);
  return { ...below, ...Object.fromEntries(merged) } as T;
}

function choosePreset(shader: Shader, name: string | undefined): object | undefined {
  const presets = presetsOf(shader);
  if (name === undefined) return undefined;
  if (Object.hasOwn(presets, name)) return presets[name];
  throw new UsageError(`There is no preset ${name}. The choices are: ${Object.keys(presets).join(', ') || 'none'}.`);
}

function parseBackground(color: string | undefined): number[] | undefined {
  if (color === undefined) return undefined;
  return toCells({ kind: 'color', channels: 4, colorSpace: 'srgb', default: color }, undefined, '--background');
}

function parseSize(size: string | undefined): { width?: number; height?: number } {
  if (size === undefined) return {};
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(size) ?? [];
  if (!width) throw new UsageError(`--size takes 512 or 640x360, not ${size}.`);
  return { width: Number(width), height: Number(height) };
}
