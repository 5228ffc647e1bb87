import {
  findNamed,
  HostBlock,
  passesAndKernelsOf,
  signatureOf,
  type Bindings,
  type BlockBinding,
  type Stage,
  type StageManifest,
  type Uniforms,
  type VariantManifest,
} from '@mordant/format';
import {
  unbakedError,
  type CompiledShader,
  type LoadedShader,
  type ShaderTypes,
  type Target,
} from '../compiled-shader.js';
import { MaterialLifecycle } from '../lifecycle.js';

/** A pass or a kernel, as far as loading it goes. */
export interface Program extends Bindings {
  readonly name: string;
  readonly stages: Readonly<Partial<Record<Stage, StageManifest>>>;
}

/** The text of each stage that a program has. */
export type Code = Readonly<Record<Stage, string>>;

/** A pass whose code has been compiled. Materials with the same code share one. */
export interface PreparedPass {
  readonly name: string;
  readonly manifest: Program;
}

export interface Lease<Pass> {
  readonly pass: Promise<Pass>;
  release(): void;
}

/** What a material needs of its runtime. */
export interface MaterialHost<Pass extends PreparedPass> {
  readonly target: Target;
  programsOf(variant: VariantManifest): readonly Pass['manifest'][];
  lease(pass: Pass['manifest'], code: Code): Lease<Pass>;
  /** Counts the materials that share a texture or block, and gives the count. With `frees`, it is freed when the count reaches 0. */
  count(shared: object, change: 1 | 0 | -1, frees?: boolean): number;
  /** Forgets the material, and frees the buffer of its parameters. */
  remove(): void;
}

/** A bake's job, as its readers see it. */
export interface TextureSource {
  /** Its first result is on the way. */
  readonly isPending: boolean;
  /** A draw has used the neutral colour in place of its first result. */
  missed(): void;
  finish(): Promise<void>;
}

/** The options of `createMaterial`. */
export interface MaterialOptions<Types extends ShaderTypes> {
  /** With any static options joined on by `-`. Default: the first. */
  readonly tier?: Types['tiers'];
  /** The passes to compile. Default: all. */
  readonly passes?: readonly Types['passes'][];
}

type BlockName<Types extends ShaderTypes> = keyof Types['blocks'] & string;

/** One shader with its values, textures and blocks. It keeps them through a change of tier, of build and of context. */
export class Material<
  Types extends ShaderTypes = ShaderTypes,
  Texture = never,
  Pass extends PreparedPass = PreparedPass,
> extends MaterialLifecycle<Types> {
  readonly #host: MaterialHost<Pass>;
  readonly #options: MaterialOptions<Types>;
  /** Empty while the context is lost. */
  passes: readonly Pass[] = [];
  /** The jobs that are attached, by the texture that each fills. @internal */
  readonly sources = new Map<string, TextureSource>();
  readonly #blocks = new Map<string, HostBlock>();
  #leases: readonly Lease<Pass>[] = [];

  constructor(host: MaterialHost<Pass>, shader: CompiledShader<Types>, options: MaterialOptions<Types>) {
    super(shader, host.target, (error) => reportError(error));
    this.#host = host;
    this.#options = options;
    this.watch(true);
    void this.setTier(options.tier);
  }

  /** Passing undefined restores the neutral colour. */
  setTexture(name: Types['textures'], texture: Texture | undefined): void {
    if (!this.textures.has(name))
      findNamed(
        this.#allPasses().flatMap(({ textures }) => textures),
        'texture',
        name,
      );
    this.#replace(this.textures, name, texture);
  }

  /** The texture to bind, or undefined for the neutral colour. It throws for a bake that no job fills. @internal */
  textureFor(name: string): unknown {
    const given = this.textures.get(name);
    if (given) return given;
    if (this.sources.has(name)) this.sources.get(name)!.missed();
    else if (this.lacksBake(name)) throw unbakedError(this.manifest.name, name);
    return undefined;
  }

  block<Name extends BlockName<Types>>(name: Name): HostBlock<Types['blocks'][Name]> {
    return (this.#blocks.get(name) ?? findNamed(this.#hostBindings(), 'block', name)) as HostBlock;
  }

  /** To share one block among materials, or to give each object its own. */
  setBlock<Name extends BlockName<Types>>(name: Name, block: HostBlock<Types['blocks'][Name]>): void {
    if (block.signature !== this.block(name).signature)
      throw new Error(`This block does not have the layout of ${name}.`);
    this.#replace(this.#blocks, name, block);
  }

  /** Undefined while the context is lost. */
  pass(name: Types['passes']): Pass | undefined {
    return this.passes.length === 0 ? undefined : findNamed(this.passes, 'pass', name);
  }

  /** The bytes behind one of a pass's blocks. @internal */
  uniformsOf({ owner, name }: BlockBinding): Uniforms {
    return owner === 'material' ? this.params : this.#blocks.get(name)!;
  }

  /** Frees its programs and buffers, and the images that no other material has. */
  dispose(): void {
    this.isDisposed = true;
    this.watch(false);
    this.#host.remove();
    this.#hold([], []);
    for (const shared of [...this.textures.values(), ...this.#blocks.values()])
      this.#host.count(shared as object, -1, true);
    this.textures.clear();
    this.#blocks.clear();
  }

  protected async build(loaded: LoadedShader, tier: string | undefined, isWanted: () => boolean): Promise<void> {
    const { manifest, read } = loaded;
    const variant = findNamed(manifest.variants, 'tier', tier ?? manifest.variants[0]?.name);
    const all = this.#host.programsOf(variant);
    const chosen = this.#options.passes?.map((name) => findNamed(all, 'pass', name)) ?? all;
    const code = await Promise.all(
      chosen.map(({ stages }) =>
        Promise.all(Object.entries(stages).map(async ([stage, { file }]) => [stage, await read(file)])),
      ),
    );
    if (!isWanted()) return;
    const leases = code.map((stages, index) => this.#host.lease(chosen[index]!, Object.fromEntries(stages) as Code));
    try {
      const passes = await Promise.all(leases.map(({ pass }) => pass));
      if (!isWanted()) return;
      // A new build reaches the materials that share a block one by one, so only a change of tier is checked.
      if (manifest === this.manifest) this.#checkSharedBlocks(variant);
      this.adopt(loaded, variant.name, variant);
      this.#adoptBlocks();
      this.#hold(leases.splice(0), passes);
    } finally {
      for (const lease of leases) lease.release();
    }
  }

  /** The other materials would read a block's bytes in the old layout. */
  #checkSharedBlocks(variant: VariantManifest): void {
    for (const binding of this.#hostBindings(variant)) {
      const block = this.#blocks.get(binding.name)!;
      if (block.signature !== signatureOf(binding) && this.#host.count(block, 0) > 1)
        throw new Error(
          `The block ${binding.name} is shared, but has another layout in ${variant.name}. Set a clone first.`,
        );
    }
  }

  #adoptBlocks(): void {
    for (const binding of this.#hostBindings()) {
      if (this.#blocks.has(binding.name)) this.#blocks.get(binding.name)!.adopt(binding);
      else this.#replace(this.#blocks, binding.name, new HostBlock(binding));
    }
  }

  #hold(leases: readonly Lease<Pass>[], passes: readonly Pass[]): void {
    for (const lease of this.#leases) lease.release();
    this.#leases = leases;
    this.passes = passes;
  }

  #replace<T>(items: Map<string, T>, name: string, item: T | undefined): void {
    const old = items.get(name);
    if (old) this.#host.count(old, -1);
    if (item) this.#host.count(item, 1);
    if (item) items.set(name, item);
    else items.delete(name);
  }

  /** The passes of every tier, so that a name stays valid in one that does not use it. The present tier's come last, and so count. */
  #allPasses(present = this.variant): Bindings[] {
    return [...this.manifest.variants, present].flatMap(passesAndKernelsOf);
  }

  #hostBindings(present?: VariantManifest): BlockBinding[] {
    const bindings = this.#allPasses(present).flatMap(({ blocks }) => blocks.filter(({ owner }) => owner === 'host'));
    return [...new Map(bindings.map((binding) => [binding.name, binding])).values()];
  }
}
