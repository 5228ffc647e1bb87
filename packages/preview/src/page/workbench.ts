import {
  allowedValues,
  childOf,
  findNamed,
  texturesOfPreset,
  toCells,
  type ShaderManifest,
  type TextureBinding,
} from '@mordant/format';
import { loadImage } from '@mordant/runtime';
import type { Parts, SceneData } from '../parts.js';
import { documentFrom, modelFrom } from './gltf.js';
import { Images, type Sourced } from './images.js';
import { BUILT_IN_MODELS, plainModel, type Model } from './models.js';
import { bakesUnder, texturesOf } from './view/bakes.js';
import type { Backend } from './view/stages.js';

export const [MATERIAL_VIEW, NAN_VIEW] = ['material', 'NaN pixels'];

const TARGETS = { WebGL2: 'glsl-es', WebGPU: 'wgsl' } as const;

const SCENE_MODEL = 'scene';

/** A choice stands for as long as the build offers it, and comes back if a later build does. */
const among = <T extends string>(choices: readonly T[], wanted: string | undefined): T =>
  choices.find((choice) => choice === wanted) ?? choices[0]!;

/** What the server has sent and what the user has chosen. Most of it is there only once there is a build. */
export class Workbench {
  parts: Partial<Parts> = {};
  readonly wanted: { shader?: string; tier?: string; view?: string; model?: string; backend: Backend } = {
    backend: 'WebGL2',
  };
  readonly images = new Images();
  private readonly ownModels = new Map<string, Model>();
  /** By shader. */
  private readonly presets = new Map<string, object>();
  private readonly presetTextures = new Map<string, unknown>();

  get shaders(): readonly ShaderManifest[] {
    const all = Object.values(TARGETS).flatMap((target) => this.parts.build?.code[target]?.manifest.shaders ?? []);
    return [...new Map(all.map((shader) => [shader.name, shader])).values()];
  }

  /** A shader that names its `platforms` may be for only one. */
  get backends(): Backend[] {
    const { name } = this.shader;
    return (Object.keys(TARGETS) as Backend[]).filter((backend) =>
      this.parts.build!.code[TARGETS[backend]]?.manifest.shaders.some((shader) => shader.name === name),
    );
  }

  get backend(): Backend {
    return among(this.backends, this.wanted.backend);
  }

  get shader(): ShaderManifest {
    return (
      this.shaders.find(({ name }) => name === this.wanted.shader) ??
      this.shaders.find(({ bake }) => !bake) ??
      this.shaders[0]!
    );
  }

  get tier(): string {
    return among(
      this.shader.variants.map(({ name }) => name),
      this.wanted.tier,
    );
  }

  get views(): string[] {
    return [MATERIAL_VIEW, NAN_VIEW, ...this.shader.masks.map(({ name }) => `mask ${name}`)];
  }

  get view(): string {
    return among(this.views, this.wanted.view);
  }

  get scene(): SceneData | undefined {
    return this.sceneOf(this.shader.name);
  }

  get modelNames(): string[] {
    return [
      ...this.ownModels.keys(),
      ...(typeof this.scene?.mesh === 'object' ? [SCENE_MODEL] : []),
      ...BUILT_IN_MODELS,
    ];
  }

  get modelName(): string {
    const mesh = this.scene?.mesh;
    return among(this.modelNames, this.wanted.model ?? (typeof mesh === 'string' ? mesh : undefined));
  }

  get model(): Model {
    const name = this.modelName;
    return (
      this.ownModels.get(name) ?? plainModel(name === SCENE_MODEL ? this.scene!.mesh! : among(BUILT_IN_MODELS, name))
    );
  }

  /** The textures that an artist supplies, in any tier. A bake's inputs stand for its result. */
  get textures(): TextureBinding[] {
    return this.texturesOf(this.shader);
  }

  private texturesOf(shader: ShaderManifest): TextureBinding[] {
    const bakes = bakesUnder(shader, this.shaders);
    const all = [shader, ...bakes].flatMap(texturesOf).filter(({ name }) => !bakes.some((bake) => bake.name === name));
    return [
      ...new Map(all.filter(({ owner }) => owner === 'material').map((binding) => [binding.name, binding])).values(),
    ];
  }

  /** Values that this build refuses are held back, not lost, since the next save may allow them again. */
  get values(): object {
    return this.valuesOf(this.shader);
  }

  set values(values: object) {
    this.presets.set(this.shader.name, values);
  }

  valuesOf({ name, parameters }: ShaderManifest): object {
    return allowedValues(parameters, this.presets.get(name) ?? this.sceneOf(name)?.params ?? {}) as object;
  }

  exportPreset(): string {
    const { name } = this.shader;
    return `${JSON.stringify({ $material: name, $textures: this.presetTextures.get(name), ...this.values }, undefined, 2)}\n`;
  }

  async addModel({ name, document }: Parts['model']): Promise<void> {
    this.ownModels.set(name, await modelFrom(document));
    this.wanted.model = name;
  }

  /** Several files are its layers or faces, in the order of their names. None takes the image away. */
  async setTexture(name: string, files: readonly File[]): Promise<void> {
    const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    if (files.length === 0) this.images.dropped.delete(name);
    else this.images.dropped.set(name, await imageFrom(findNamed(this.textures, 'texture', name), sorted));
  }

  /** One of the material's own presets, or with no name the defaults. */
  choosePreset(name: string | undefined): Promise<void> {
    const { shader } = this;
    return this.wear(shader, name === undefined ? {} : shader.presets[name]!, (path) => {
      const sent = this.parts.presetImages?.find((image) => image.shader === shader.name && image.path === path);
      if (!sent) throw new Error(`The preset names ${path}, which is no PNG, JPEG, WebP or AVIF file in this project.`);
      return new File([sent.bytes], path);
    });
  }

  /** A model with its files, presets, or images that are named after their textures. */
  async open(files: readonly File[]): Promise<void> {
    const model = files.find(({ name }) => /\.gl(?:b|tf)$/i.test(name));
    if (model)
      return reading(model, async () =>
        this.addModel({ name: model.name, document: await documentFrom(model, files) }),
      );
    const images = new Set(files.filter(({ name }) => !/\.json$/i.test(name)));
    const take = (path: string): File => {
      const found = files.find(({ name }) => name === path.split('/').at(-1));
      if (!found) throw new Error(`It names the image ${path}. Drop the two together.`);
      images.delete(found);
      return found;
    };
    for (const file of files.filter((other) => !images.has(other)))
      await reading(file, () => this.openPreset(file, take));
    for (const file of images) await this.setTexture(this.textureNamedBy(file), [file]);
  }

  private sceneOf(shader: string): SceneData | undefined {
    const { scenes = {} } = this.parts;
    return Object.hasOwn(scenes, shader) ? scenes[shader] : undefined;
  }

  private async openPreset(file: File, fileAt: (path: string) => File): Promise<void> {
    const values = JSON.parse(await file.text()) as { $material?: unknown } | null;
    await this.wear(this.shaders.find(({ name }) => name === values?.$material) ?? this.shader, values!, fileAt);
  }

  /** If any value or image is wrong, nothing changes. */
  private async wear(shader: ShaderManifest, preset: object, fileAt: (path: string) => File): Promise<void> {
    toCells(shader.parameters, preset);
    const images = Array.from(texturesOfPreset(preset), async ([name, paths]) => {
      const binding = findNamed(this.texturesOf(shader), 'texture', name);
      return [name, await imageFrom(binding, paths.map(fileAt))] as const;
    });
    this.images.ofPresets.set(shader.name, new Map(await Promise.all(images)));
    this.presets.set(shader.name, preset);
    this.presetTextures.set(shader.name, childOf(preset, '$textures'));
    this.wanted.shader = shader.name;
  }

  private textureNamedBy(file: File): string {
    const names = this.textures.map(({ name }) => name);
    const longestFirst = names.toSorted((a, b) => b.length - a.length);
    const found =
      names.length === 1 ? names[0] : longestFirst.find((name) => file.name.toLowerCase().includes(name.toLowerCase()));
    if (found === undefined)
      throw new Error(`${file.name} is not named after a texture. Drop it on one: ${names.join(', ')}.`);
    return found;
  }
}

async function imageFrom({ name, dimension, sampleType }: TextureBinding, files: readonly File[]): Promise<Sourced> {
  if (sampleType) throw new Error(`${name} holds integers, so it must come from a scene.`);
  const image = await Promise.all(files.map((file) => reading(file, () => loadImage(file))));
  const cubes = Math.ceil(files.length / 6);
  const needed = { '2d': 1, cube: 6, '2d-array': files.length, 'cube-array': 6 * cubes, '3d': 0 }[dimension];
  if (files.length === needed) return { image, source: files[0]!.name };
  throw new Error(
    needed === 0
      ? `${name} is 3D, so it must come from a scene.`
      : `${name} takes ${needed}, not ${files.length} images.`,
  );
}

async function reading<T>(file: File, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw new Error(`Cannot open ${file.name}. ${(cause as Error).message}`, { cause });
  }
}
