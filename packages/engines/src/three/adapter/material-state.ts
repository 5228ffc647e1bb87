import { findNamed, ParameterValues } from '@mordant/format';
import type { CompiledShader } from '@mordant/runtime';
import type { Texture } from 'three';
import type { StaticOption } from '../contract.js';
import { dimensionOf } from './declared-texture.js';
import type { Host } from './draw.js';
import { loadTier, type LoadedTier } from './load-tier.js';
import { MaterialTextures } from './material-textures.js';
import { Variant } from './variant.js';

/** All that lies behind one material. What it holds on the GPU is made on first use, and again after `release`. */
export class MaterialState {
  readonly params: ParameterValues;
  readonly textures = new MaterialTextures();
  private readonly variants = new Map<string, Variant | undefined>();
  private loads = 0;
  private wantedTier: string;

  constructor(
    readonly host: Host,
    readonly shader: CompiledShader,
    public tier: LoadedTier,
    private readonly onLoad: () => void,
  ) {
    this.params = new ParameterValues(tier.shader.parameters, tier.variants[0].packing);
    this.wantedTier = tier.name;
  }

  variantFor(options: readonly StaticOption[]): Variant | undefined {
    const key = options.join();
    if (!this.variants.has(key)) {
      const manifest = this.tier.variants.find((variant) => variant.options.join() === key);
      this.variants.set(key, manifest && new Variant(this.host.gl, this.tier, manifest));
    }
    return this.variants.get(key);
  }

  setTexture(name: string, texture: Texture | null): void {
    const bindings = this.tier.shader.variants
      .flatMap(({ passes }) => passes.flatMap(({ textures }) => textures))
      .filter(({ owner }) => owner === 'material');
    const { dimension } = findNamed(bindings, 'texture', name);
    if (!texture) return void this.textures.given.delete(name);
    if (!texture.isTexture) throw new Error(`The texture ${name} must be a Texture of three.js, or null.`);
    if (dimensionOf(texture) !== dimension)
      throw new Error(`The texture ${name} must be ${dimension}, but is ${dimensionOf(texture)}.`);
    this.textures.given.set(name, texture);
  }

  async setTier(name: string): Promise<void> {
    const tiers = this.tier.shader.variants.map(({ tier }) => ({ name: tier }));
    this.wantedTier = findNamed(tiers, 'tier', name).name;
    await this.load();
  }

  /** A build that cannot be loaded leaves the last good one in place. */
  readonly reload = (): void => {
    this.load().catch((error: Error) => this.host.report(error.message));
  };

  release(): void {
    for (const variant of this.variants.values()) variant?.dispose();
    this.variants.clear();
    this.textures.dispose();
  }

  private async load(): Promise<void> {
    const load = ++this.loads;
    const tier = await loadTier(this.shader, this.wantedTier);
    // A later load may have overtaken this one.
    if (load !== this.loads) return;
    this.release();
    this.tier = tier;
    this.shader.adoptInto(this.params, tier.shader, tier.variants[0]);
    this.onLoad();
  }
}
