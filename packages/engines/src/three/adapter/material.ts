import type { ParameterValues } from '@mordant/format';
import { applyPreset, type LoadTexture, type Preset, type ShaderTypes } from '@mordant/runtime';
import * as three from 'three';
import type { StaticOption } from '../contract.js';
import type { AppBlocks } from './app-blocks.js';
import { sourceOf } from './load-tier.js';
import type { MaterialState } from './material-state.js';

type WithoutOptions<Variant> = Variant extends `${infer Rest}-${StaticOption}` ? WithoutOptions<Rest> : Variant;

/** Each mesh picks its own static options, so a tier is named without them. */
export type TierOf<Types extends ShaderTypes> = WithoutOptions<Types['tiers']>;

/** The materials that hold GPU objects or listen for a new build. */
export type LiveMaterials = Set<MordantMaterial>;

/**
 * A material of three.js that draws a Mordant shader. It is sorted like any other, and the runtime draws its passes.
 */
export class MordantMaterial<Types extends ShaderTypes = ShaderTypes> extends three.RawShaderMaterial {
  readonly isMordantMaterial = true;
  readonly params: ParameterValues<Types['params']>;

  constructor(
    /** @internal */
    readonly state: MaterialState,
    private readonly live: LiveMaterials,
    private readonly appBlocks: AppBlocks,
  ) {
    super({ name: state.manifest.name, glslVersion: three.GLSL3, fog: true, forceSinglePass: true });
    this.params = state.params as ParameterValues<Types['params']>;
    state.onChange = () => this.applyTier();
    this.applyTier();
    this.wake();
  }

  get tier(): TierOf<Types> {
    return this.state.tier.name as TierOf<Types>;
  }

  get presets(): Readonly<Record<Types['presets'], Preset<Types>>> {
    return this.state.presets as Record<Types['presets'], Preset<Types>>;
  }

  /** Loads a preset's images, and then sets them and its values together. If anything fails, nothing changes. */
  applyPreset(preset: Preset<Types>, load: LoadTexture<three.Texture>): Promise<void> {
    return applyPreset<ShaderTypes, three.Texture>(this.state, preset, load);
  }

  /** Null brings back the neutral colour. */
  setTexture(name: Types['textures'], texture: three.Texture | null): void {
    this.state.setTexture(name, texture);
  }

  /** Values and textures are kept. The old tier draws until the new one has loaded. */
  setTier(name: TierOf<Types>): Promise<void> {
    return this.state.setTier(name);
  }

  /** Undoes `dispose`, before a draw. @internal */
  wake(): void {
    this.live.add(this as MordantMaterial);
    this.state.watch(true);
  }

  /** Frees its GPU resources. Like any material of three.js, it can be drawn again afterwards. */
  override dispose(): void {
    this.live.delete(this as MordantMaterial);
    this.state.watch(false);
    this.state.release();
    super.dispose();
  }

  /** A material with the same values, textures and tier. */
  override clone(): this {
    return new MordantMaterial<Types>(this.state.clone(), this.live, this.appBlocks).copy(this) as this;
  }

  /** @internal */
  override onBeforeRender(renderer: three.WebGLRenderer): void {
    if (renderer !== this.state.host.renderer)
      this.state.host.report(
        `${this.name} was made for another renderer. Each needs a runtime and materials of its own.`,
      );
  }

  private applyTier(): void {
    const { tier } = this.state;
    const { passes } = tier.variants[0];
    this.appBlocks.follow(tier.manifest);
    this.transparent = passes.some(({ state }) => state.blend !== null);
    // `renderer.compile` links this code, and the pass that has the same then shares the program.
    const main = passes.find(({ name }) => name === 'main') ?? passes[0]!;
    this.vertexShader = sourceOf(tier, main, 'vertex');
    this.fragmentShader = sourceOf(tier, main, 'fragment');
    // Only this event makes the renderer let go of a program for the old code.
    super.dispose();
  }
}
