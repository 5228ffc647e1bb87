import { findNamed, presetOf } from '@mordant/format';
import { MaterialLifecycle, type CompiledShader, type LoadedShader, type ShaderTypes } from '@mordant/runtime';
import type { Texture } from 'three';
import type { StaticOption } from '../contract.js';
import { mismatchOf } from './declared-texture.js';
import type { Host } from './draw.js';
import { loadTier, type LoadedTier } from './load-tier.js';
import { MaterialTextures } from './material-textures.js';
import { Variant } from './variant.js';

/** The state of one material. Its GPU objects are made on first use, and again after `release`. */
export class MaterialState extends MaterialLifecycle<ShaderTypes, Texture> {
  tier!: LoadedTier;
  /** Is called when another tier or build has taken effect. */
  onChange?: () => void;
  readonly bound = new MaterialTextures(this.textures);
  private readonly variants = new Map<string, Variant | undefined>();

  constructor(
    readonly host: Host,
    private readonly shader: CompiledShader,
  ) {
    super(shader, 'glsl-es', ({ message }) => host.report(message));
  }

  variantFor(options: readonly StaticOption[]): Variant | undefined {
    const key = options.join();
    if (!this.variants.has(key)) {
      const manifest = this.tier.variants.find((variant) => variant.options.join() === key);
      this.variants.set(key, manifest && new Variant(this.host.gl, this.tier, manifest));
    }
    return this.variants.get(key);
  }

  setTexture(name: string, texture: Texture | null | undefined): void {
    const bindings = this.manifest.variants
      .flatMap(({ passes }) => passes.flatMap(({ textures }) => textures))
      .filter(({ owner }) => owner === 'material');
    const binding = findNamed(bindings, 'texture', name);
    if (!texture) return void this.textures.delete(name);
    if (!texture.isTexture) throw new Error(`The texture ${name} must be a Texture of three.js, or null.`);
    const mismatch = mismatchOf(texture, binding);
    if (mismatch) throw new Error(mismatch);
    this.textures.set(name, texture);
  }

  clone(): MaterialState {
    const twin = new MaterialState(this.host, this.shader);
    twin.show(this.tier);
    twin.params.reset(presetOf(this.params));
    for (const [name, texture] of this.textures) twin.textures.set(name, texture);
    return twin;
  }

  release(): void {
    for (const variant of this.variants.values()) variant?.dispose();
    this.variants.clear();
    this.bound.dispose();
  }

  protected async build(loaded: LoadedShader, name: string | undefined, isWanted: () => boolean): Promise<void> {
    const tier = await loadTier(loaded, name);
    if (isWanted()) this.show(tier);
  }

  private show(tier: LoadedTier): void {
    this.release();
    this.tier = tier;
    this.adopt(tier, tier.name, tier.variants[0]);
    this.onChange?.();
  }
}
