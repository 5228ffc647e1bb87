import {
  checkFormat,
  findNamed,
  type Manifest,
  type ParameterValues,
  type ShaderManifest,
  type VariantManifest,
} from '@mordant/format';

/** What `tsc` knows of one shader. A bundle's `index.ts` and the Vite plugin each write these out. */
export interface ShaderTypes {
  readonly params: object;
  readonly textures: string;
  /** With any static options joined on by `-`. */
  readonly tiers: string;
  readonly passes: string;
  readonly presets: string;
  /** The values of the members of each block that the host fills. */
  readonly blocks: Readonly<Record<string, object>>;
  /** The value of one element of each storage buffer. */
  readonly storageBuffers?: Readonly<Record<string, unknown>>;
  readonly storageTextures?: string;
}

/** One target's manifest, and a way to the text of its files. */
export interface BundleSource {
  readonly manifest: Manifest;
  read(this: void, file: string): string | Promise<string>;
}

/** One shader's manifest for one target, and a way to read its files. */
export interface LoadedShader extends Pick<BundleSource, 'read'> {
  readonly manifest: ShaderManifest;
  /** The other bakes of its bundle. A texture with one of these names has no picture until that bake has run. */
  readonly bakes: readonly string[];
}

export const unbakedError = (reader: string, bake: string): Error =>
  new Error(`${reader} reads the bake ${bake}. Attach a job from \`createBake\`, or set the baked texture.`);

/** A target that a web page can load: GLSL ES for WebGL2, or WGSL for WebGPU. */
export type Target = 'glsl-es' | 'wgsl';

type SourceOf = (target: Target) => BundleSource | Promise<BundleSource>;

/** A shader of a bundle, from which a runtime makes materials. */
export class CompiledShader<Types extends ShaderTypes = ShaderTypes> {
  /** Only for `tsc`. @internal */
  declare readonly types?: Types;
  /** Each is called when the shader has been built anew. @internal */
  readonly watchers = new Set<() => void>();

  /**
   * Moves values to a variant that `load` gave. A hot update replaces it with one that matches them by name. @internal
   */
  adoptInto = (values: ParameterValues, { parameters }: ShaderManifest, { packing }: VariantManifest): void =>
    values.adopt(parameters, packing);

  constructor(
    readonly name: string,
    /** @internal */
    public sourceOf: SourceOf,
  ) {}

  async load(target: Target): Promise<LoadedShader> {
    const { manifest, read } = await this.sourceOf(target);
    if (checkFormat(manifest).target !== target)
      throw new Error(`This runtime needs a ${target} bundle, but ${this.name} is from a ${manifest.target} one.`);
    const bakes = manifest.shaders.filter(({ name, bake }) => bake && name !== this.name).map(({ name }) => name);
    return { manifest: findNamed(manifest.shaders, 'shader', this.name), read, bakes };
  }
}

type AnyShaders = Readonly<Record<string, ShaderTypes>>;

/** A bundle, from which shaders are taken by name. */
export interface OpenBundle<Shaders extends Record<keyof Shaders, ShaderTypes> = AnyShaders> {
  readonly manifest: Manifest;
  shader<Name extends keyof Shaders & string>(name: Name): CompiledShader<Shaders[Name]>;
}

/** Opens a bundle whose files the app fetches itself, or already holds. */
export function openBundle<Shaders extends Record<keyof Shaders, ShaderTypes> = AnyShaders>(
  source: BundleSource,
): OpenBundle<Shaders> {
  const manifest = checkFormat(source.manifest);
  return {
    manifest,
    shader: (name) => new CompiledShader(findNamed(manifest.shaders, 'shader', name).name, () => source),
  };
}
