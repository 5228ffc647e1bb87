import { allowedValues, toCells, type ShaderManifest, type TextureBinding } from '@mordant/format';
import { loadImage } from '@mordant/runtime';
import type { Parts, SceneData } from '../parts.js';
import { documentFrom, modelFrom } from './gltf.js';
import { Images } from './images.js';
import { BUILT_IN_MODELS, plainModel, type Model } from './models.js';
import { bakesUnder, texturesOf } from './view/bakes.js';
import type { Backend } from './view/stages.js';

export const [MATERIAL_VIEW, NAN_VIEW] = ['material', 'NaN pixels'];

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

  get shaders(): readonly ShaderManifest[] {
    return this.parts.build?.code.wgsl?.manifest.shaders ?? [];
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
    const bakes = bakesUnder(this.shader, this.shaders);
    const all = [this.shader, ...bakes]
      .flatMap(texturesOf)
      .filter(({ name }) => !bakes.some((bake) => bake.name === name));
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
    return `${JSON.stringify({ $material: this.shader.name, ...this.values }, undefined, 2)}\n`;
  }

  async addModel({ name, document }: Parts['model']): Promise<void> {
    this.ownModels.set(name, await modelFrom(document));
    this.wanted.model = name;
  }

  /** Several files are its layers or faces, in the order of their names. None takes the image away. */
  async setTexture(name: string, files: readonly File[]): Promise<void> {
    const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
    const image = await Promise.all(sorted.map((file) => reading(file, () => loadImage(file))));
    const { dimension } = this.textures.find((binding) => binding.name === name)!;
    const needed = { '2d': 1, cube: 6, '2d-array': files.length, '3d': 0 }[dimension];
    if (files.length === 0) this.images.dropped.delete(name);
    else if (files.length === needed) this.images.dropped.set(name, { image, source: sorted[0]!.name });
    else
      throw new Error(
        needed === 0
          ? `${name} is 3D, so it must come from a scene.`
          : `${name} takes ${needed}, not ${files.length} images.`,
      );
  }

  /** A model with its files, presets, or images that are named after their textures. */
  async open(files: readonly File[]): Promise<void> {
    const model = files.find(({ name }) => /\.gl(?:b|tf)$/i.test(name));
    if (model)
      return reading(model, async () =>
        this.addModel({ name: model.name, document: await documentFrom(model, files) }),
      );
    for (const file of files) {
      if (/\.json$/i.test(file.name)) await reading(file, () => this.openPreset(file));
      else await this.setTexture(this.textureNamedBy(file), [file]);
    }
  }

  private sceneOf(shader: string): SceneData | undefined {
    const { scenes = {} } = this.parts;
    return Object.hasOwn(scenes, shader) ? scenes[shader] : undefined;
  }

  private async openPreset(file: File): Promise<void> {
    const values = JSON.parse(await file.text()) as { $material?: unknown } | null;
    const { name, parameters } = this.shaders.find((shader) => shader.name === values?.$material) ?? this.shader;
    toCells(parameters, values);
    this.presets.set(name, values!);
    this.wanted.shader = name;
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

async function reading<T>(file: File, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw new Error(`Cannot open ${file.name}. ${(cause as Error).message}`, { cause });
  }
}
