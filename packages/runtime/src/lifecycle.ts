import { ParameterValues, type ShaderManifest, type VariantManifest } from '@mordant/format';
import type { CompiledShader, LoadedShader, ShaderTypes, Target } from './compiled-shader.js';

/**
 * The part of a material that does not depend on who draws it. It loads a tier, follows new builds of its shader, and
 * keeps its values and textures through both. A back end or an engine's adapter adds `build`, and its GPU objects.
 */
export abstract class MaterialLifecycle<Types extends ShaderTypes = ShaderTypes, Texture = unknown> {
  params!: ParameterValues<Types['params']>;
  manifest!: ShaderManifest;
  /** The one for which `params` is packed. */
  variant!: VariantManifest;
  /** Settles when the latest change of tier, build or context has taken effect. */
  ready!: Promise<void>;
  /** Those that the app has set, by name. @internal */
  readonly textures = new Map<string, Texture>();
  /** Once this is set, nothing that loads takes effect. @internal */
  isDisposed = false;
  readonly #shader: CompiledShader<Types>;
  readonly #target: Target;
  #bakes: readonly string[] = [];
  #wantedTier: string | undefined;
  #adoptedTier: string | undefined;
  /** Counts loads, so that a slow one cannot replace a later one. */
  #loads = 0;

  /** Loads the present tier again. If that fails, the last good build stays in place. @internal */
  readonly reload: () => void;

  /** Nobody waits for a reload, so its errors go to `onError`. */
  constructor(shader: CompiledShader<Types>, target: Target, onError: (error: Error) => void) {
    this.#shader = shader;
    this.#target = target;
    this.reload = () => void this.setTier(this.#wantedTier).catch(onError);
  }

  get presets(): Readonly<Record<Types['presets'], Types['params']>> {
    return this.manifest.presets as Record<Types['presets'], Types['params']>;
  }

  /** The old tier goes on drawing until the new one is ready, or if it fails. */
  setTier(tier: Types['tiers'] | undefined): Promise<void> {
    this.#wantedTier = tier;
    return (this.ready = this.#load(++this.#loads));
  }

  /** Starts or stops following hot updates. While it follows them, the shader keeps it alive. @internal */
  watch(isOn: boolean): void {
    this.#shader.watchers[isOn ? 'add' : 'delete'](this.reload);
  }

  /** Whether a texture is a bake that has not been set. The neutral colour cannot stand in for one. @internal */
  lacksBake(name: string): boolean {
    return this.#bakes.includes(name) && !this.textures.has(name);
  }

  /** Makes a tier ready to draw; by default, the first. Then, if `isWanted` still holds, it calls `adopt`. */
  protected abstract build(loaded: LoadedShader, tier: string | undefined, isWanted: () => boolean): Promise<void>;

  /** Moves the values to a tier that is ready. */
  protected adopt({ manifest, bakes }: LoadedShader, tier: string, variant: VariantManifest): void {
    if (this.params) this.#shader.adoptInto(this.params, manifest, variant);
    else this.params = new ParameterValues(manifest.parameters, variant.packing);
    this.manifest = manifest;
    this.variant = variant;
    this.#bakes = bakes;
    this.#adoptedTier = tier;
    // A clone starts from a tier that its original has loaded.
    if (this.#loads === 0) this.#wantedTier = tier;
  }

  async #load(count: number): Promise<void> {
    const isWanted = (): boolean => count === this.#loads && !this.isDisposed;
    try {
      await this.build(await this.#shader.load(this.#target), this.#wantedTier, isWanted);
    } catch (error) {
      if (isWanted()) {
        this.#wantedTier = this.#adoptedTier;
        throw error;
      }
    }
    if (count !== this.#loads && !this.isDisposed) await this.ready;
  }
}
