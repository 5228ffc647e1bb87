import { SHADOW_PASS, type PassManifest, type SamplerBinding, type Uniforms } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { Material, PreparedPass } from '../drawing/material.js';
import { Runtime, type Code } from '../drawing/runtime.js';
import { textureUsesOf, type TextureUse } from '../drawing/texture-uses.js';
import { BindGroups } from './bind-groups.js';
import {
  checkDevice,
  createLayouts,
  createPipeline,
  createSampler,
  type Attachments,
  type PipelineSettings,
  type VertexBuffer,
} from './pipeline.js';
import { checkDecodes, createNeutral } from './textures.js';
import { UniformBuffers } from './uniform-buffers.js';

export type * from './flags.js';

/** The attachments and vertex buffers for which pipelines are made. */
export interface WebGpuOptions {
  /** Default: the canvas's preferred format, and `depth24plus`. */
  readonly attachments?: Attachments;
  /** For the pass `shadow`. Default: `depth32float` alone. */
  readonly shadowAttachments?: Attachments;
  /** For `use`. Default: a buffer for each of a pass's attributes, in its order. */
  readonly vertexBuffers?: readonly VertexBuffer[];
}

/** A pipeline, with its layouts and samplers. */
export interface WebGpuPass extends PreparedPass, PipelineSettings {
  readonly pipeline: GPURenderPipeline;
  /** By group. */
  readonly layouts: readonly GPUBindGroupLayout[];
  readonly groups: readonly BindGroups[];
  readonly textures: readonly TextureUse[];
  readonly samplers: readonly (SamplerBinding & { readonly samplerObject: GPUSampler })[];
}

export type NativeTexture = GPUTexture | GPUTextureView;

/** A material of a `WebGpuRuntime`. */
export type WebGpuMaterial<Types extends ShaderTypes = ShaderTypes, Texture = NativeTexture> = Material<
  Types,
  Texture,
  WebGpuPass
>;

/** Commands that are not submitted yet may still refer to it. */
export const destroyLater = (doomed: { destroy(): void }): void => queueMicrotask(() => doomed.destroy());

/** Binds WGSL bundles on the app's own device, for its own textures and draws. */
export class WebGpuRuntime<Texture = NativeTexture> extends Runtime<WebGpuPass, Texture, WebGpuOptions> {
  readonly #defaults: WebGpuOptions;
  device!: GPUDevice;
  readonly #views = new WeakMap<GPUTexture, Map<string, GPUTextureView>>();
  #isLost = false;
  #frame = 0;
  /** The render pass of the last draw, until the app's code yields. */
  #drawing: GPURenderPassEncoder | undefined;
  /** The render pass that was open when the app's code last yielded. */
  #interrupted: GPURenderPassEncoder | undefined;
  readonly #commands: GPUCommandBuffer[] = [];

  /** `defaults` are for all its materials. */
  constructor(device: GPUDevice, defaults: WebGpuOptions = {}) {
    super('wgsl');
    this.#defaults = defaults;
    this.#moveTo(device);
  }

  /** Sets a pass's pipeline and bind groups, for a draw of the app's own. False while it cannot draw. */
  use<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    pass: Types['passes'] = 'main',
  ): boolean {
    const prepared = material.pass(pass);
    if (prepared) this.bind(encoder, material, prepared);
    return prepared !== undefined;
  }

  /** Submits a frame, whose uniform buffers can then be written again. Otherwise a frame ends when the app's code yields between render passes. */
  submit(encoder: GPUCommandEncoder): void {
    this.#commands[0] = encoder.finish();
    this.device.queue.submit(this.#commands);
    this.#frame++;
  }

  /** Moves to a new device, after the old one was lost. It resolves when the materials can draw again. */
  restore(device: GPUDevice): Promise<void> {
    this.resources.freeAll();
    if (!this.#isLost) this.lose();
    this.#moveTo(device);
    return this.rebuild();
  }

  protected isNative(texture: unknown): boolean {
    return texture instanceof GPUTexture || texture instanceof GPUTextureView;
  }

  protected settingsOf({ name }: PassManifest, options: WebGpuOptions | undefined): PipelineSettings {
    const {
      attachments,
      shadowAttachments = { depth: 'depth32float' },
      vertexBuffers,
    } = { ...this.#defaults, ...options };
    if (name === SHADOW_PASS) return { attachments: shadowAttachments, vertexBuffers };
    return {
      attachments: attachments ?? { colors: [navigator.gpu.getPreferredCanvasFormat()], depth: 'depth24plus' },
      vertexBuffers,
    };
  }

  protected async prepare(manifest: PassManifest, code: Code, options: WebGpuOptions | undefined): Promise<WebGpuPass> {
    const { device } = this;
    const settings = this.settingsOf(manifest, options);
    checkDevice(device, manifest, settings);
    const textures = textureUsesOf(manifest);
    const layouts = createLayouts(device, manifest, textures);
    return {
      ...settings,
      name: manifest.name,
      manifest,
      textures,
      layouts,
      groups: layouts.map((layout) => new BindGroups(device, layout)),
      samplers: manifest.samplers.map((binding) => ({
        ...binding,
        samplerObject: createSampler(device, binding.state),
      })),
      pipeline: await createPipeline(device, manifest, code, layouts, settings),
    };
  }

  #moveTo(device: GPUDevice): void {
    this.device = device;
    this.#isLost = false;
    void device.lost.then(() => {
      if (device !== this.device) return;
      this.#isLost = true;
      this.lose();
    });
  }

  readonly #noteYield = (): void => {
    this.#interrupted = this.#drawing;
    this.#drawing = undefined;
  };

  protected bind<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    pass: WebGpuPass,
  ): void {
    const { groups, manifest } = pass;
    if (!this.#drawing) {
      queueMicrotask(this.#noteYield);
      // A render pass that goes on after an `await` has not been submitted, so its draws still need their buffers.
      if (encoder !== this.#interrupted) this.#frame++;
    }
    this.#drawing = encoder;
    for (const group of groups) group.begin();
    for (const block of manifest.blocks)
      groups[block.group]!.add(block.binding, this.#bufferOf(material.uniformsOf(block)));
    for (const use of pass.textures) {
      const given = material.textureFor(use.name) as Texture | undefined;
      // A bake holds linear colour in any format.
      if (use.colorSpace === 'srgb' && !material.sources.has(use.name)) checkDecodes(given, use);
      groups[use.group]!.add(use.binding, this.viewOf(given, use));
    }
    for (const { group, binding, samplerObject } of pass.samplers) groups[group]!.add(binding, samplerObject);
    encoder.setPipeline(pass.pipeline);
    for (let index = 0; index < groups.length; index++) encoder.setBindGroup(index, groups[index]!.finish());
    if (manifest.state.stencil) encoder.setStencilReference(manifest.state.stencil.reference);
  }

  #bufferOf(uniforms: Uniforms): object {
    const { resources } = this;
    const { byteLength } = uniforms.bytes;
    let buffers = resources.get<UniformBuffers>(uniforms, '');
    if (buffers?.byteLength !== byteLength) {
      resources.free(uniforms);
      buffers = resources.keep(uniforms, '', new UniformBuffers(this.device, byteLength), destroyLater);
    }
    return buffers.bindingFor(uniforms, this.#frame);
  }

  protected textureOf(given: Texture, _use: TextureUse): NativeTexture {
    return given as NativeTexture;
  }

  protected viewOf(given: Texture | undefined, use: TextureUse): GPUTextureView {
    const { device, resources } = this;
    const texture = given
      ? this.textureOf(given, use)
      : (resources.get<GPUTexture>(this, use.neutralKey) ??
        resources.keep(this, use.neutralKey, createNeutral(device, use), destroyLater));
    if (texture instanceof GPUTextureView) return texture;
    if (!this.#views.has(texture)) this.#views.set(texture, new Map());
    const views = this.#views.get(texture)!;
    if (!views.has(use.key))
      views.set(use.key, texture.createView({ dimension: use.dimension, aspect: use.depth ? 'depth-only' : 'all' }));
    return views.get(use.key)!;
  }
}
