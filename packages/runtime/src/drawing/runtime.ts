import type { PassManifest, VariantManifest } from '@mordant/format';
import type { CompiledShader, ShaderTypes, Target } from '../compiled-shader.js';
import { Material, type Code, type Lease, type MaterialOptions, type PreparedPass } from './material.js';
import { Resources } from './resources.js';

/** Which programs of a variant to compile, and how. */
export interface Recipe<Pass extends PreparedPass> {
  programsOf(this: void, variant: VariantManifest): readonly Pass['manifest'][];
  /** What, besides the program and its code, decides the result of `prepare`. */
  settingsOf?(program: Pass['manifest']): unknown;
  prepare(program: Pass['manifest'], code: Code): Promise<Pass>;
}

interface Shared<Pass> {
  readonly pass: Promise<Pass>;
  users: number;
}

/** What the back ends have in common: reference counting, and rebuilding after a lost context. */
export abstract class Runtime<
  Pass extends PreparedPass & { readonly manifest: PassManifest },
  Texture,
  Options extends object = object,
> {
  readonly #target: Target;
  /** @internal */
  readonly resources = new Resources();
  readonly #materials = new Set<Material<ShaderTypes, Texture>>();
  readonly #compiled = new Map<string, Shared<PreparedPass>>();
  readonly #userCounts = new WeakMap<object, number>();

  constructor(target: Target) {
    this.#target = target;
  }

  /** Resolves when the material can draw. Materials with the same code share its programs. */
  createMaterial<Types extends ShaderTypes>(
    shader: CompiledShader<Types>,
    options?: MaterialOptions<NoInfer<Types>> & Options,
  ): Promise<Material<Types, Texture, Pass>> {
    return this.load<Types, Pass>(shader, options, {
      programsOf: ({ passes }) => passes,
      settingsOf: (pass) => this.settingsOf(pass, options),
      prepare: (pass, code) => this.prepare(pass, code, options),
    });
  }

  /** A kernel is a material too, whose one pass another recipe makes. @internal */
  async load<Types extends ShaderTypes, Made extends PreparedPass>(
    shader: CompiledShader<Types>,
    options: MaterialOptions<Types> | undefined,
    recipe: Recipe<Made>,
  ): Promise<Material<Types, Texture, Made>> {
    const material = new Material<Types, Texture, Made>(
      {
        target: this.#target,
        programsOf: recipe.programsOf,
        lease: (pass, code) => this.#lease(pass, code, recipe),
        count: (shared, change, frees) => this.#count(shared, change, frees),
        remove: () => {
          this.#materials.delete(untyped);
          this.free(material.params);
        },
      },
      shader,
      options ?? {},
    );
    const untyped = material as unknown as Material<ShaderTypes, Texture>;
    this.#materials.add(untyped);
    try {
      await material.ready;
      return material;
    } catch (error) {
      material.dispose();
      throw error;
    }
  }

  /** Frees the GPU's copy of an image, a mesh or a block. The next draw with it uploads it again. */
  free(owner: object): void {
    this.resources.free(owner);
  }

  /** Frees all that it made. */
  dispose(): void {
    for (const material of this.#materials) material.dispose();
    this.resources.freeAll();
  }

  protected abstract settingsOf(pass: PassManifest, options: Options | undefined): unknown;
  protected abstract prepare(pass: PassManifest, code: Code, options: Options | undefined): Promise<Pass>;
  /** Whether it is the API's own object, and not an image to upload. */
  protected abstract isNative(texture: unknown): boolean;

  /** The app's own textures went with the context, so neutral ones stand in until it sets them again. */
  protected lose(): void {
    this.#forget();
    for (const material of this.#materials)
      for (const [name, texture] of material.textures) if (this.isNative(texture)) material.setTexture(name, undefined);
  }

  protected async rebuild(): Promise<void> {
    // A build that was under way at the loss may have finished since.
    this.#forget();
    for (const material of this.#materials) material.reload();
    await Promise.allSettled([...this.#materials].map(({ ready }) => ready));
  }

  #forget(): void {
    this.#compiled.clear();
    this.resources.forgetAll();
    for (const material of this.#materials) material.passes = [];
  }

  #lease<Made extends PreparedPass>(manifest: Made['manifest'], code: Code, recipe: Recipe<Made>): Lease<Made> {
    const key = JSON.stringify([manifest, code, recipe.settingsOf?.(manifest)]);
    const title = Object.values(manifest.stages)[0]!.file.replace(/\.\w+\.\w+$/, '');
    const shared = this.#compiled.get(key) ?? {
      users: 0,
      pass: recipe.prepare(manifest, code).catch((cause: Error) => {
        throw new Error(`Cannot load ${title}. ${cause.message}`, { cause });
      }),
    };
    this.#compiled.set(key, shared);
    shared.users++;
    const release = (): void => {
      if (--shared.users > 0) return;
      if (this.#compiled.get(key) === shared) this.#compiled.delete(key);
      // One that failed holds nothing, and its material has said why.
      shared.pass.then(
        (pass) => this.free(pass),
        () => {},
      );
    };
    return { pass: shared.pass as Promise<Made>, release };
  }

  #count(shared: object, change: number, frees = false): number {
    const count = (this.#userCounts.get(shared) ?? 0) + change;
    this.#userCounts.set(shared, count);
    if (frees && count === 0) this.free(shared);
    return count;
  }
}
