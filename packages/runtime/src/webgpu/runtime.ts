import { SHADOW_PASS, type PassManifest, type Uniforms } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { Code, Material, Program } from '../drawing/material.js';
import { Runtime } from '../drawing/runtime.js';
import type { TextureUse } from '../drawing/texture-uses.js';
import { layOut, type LaidOut, type LayoutEntry } from './layouts.js';
import {
  createPipeline,
  drawingNeedsOf,
  type Attachments,
  type PipelineSettings,
  type VertexBuffer,
} from './pipeline.js';
import { checkDecodes, checkKind, createNeutral } from './textures.js';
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
export interface WebGpuPass extends LaidOut, PipelineSettings {
  readonly manifest: PassManifest;
  readonly pipeline: GPURenderPipeline;
}

/** The last is a storage texture. */
export type NativeTexture = GPUTexture | GPUTextureView | { readonly texture: GPUTexture };

/** How storage is bound. An app that has none leaves that code out. @internal */
export interface StorageBinder {
  entriesOf(device: GPUDevice, program: Program): LayoutEntry[];
  /** False while a new build has reached only some of the shaders that share a buffer. */
  add(device: GPUDevice, material: object, pass: LaidOut): boolean;
}

/** A material of a `WebGpuRuntime`. */
export type WebGpuMaterial<Types extends ShaderTypes = ShaderTypes, Texture = NativeTexture> = Material<
  Types,
  Texture,
  WebGpuPass
>;

/** Commands that are not submitted yet may still refer to it. */
export const destroyLater = (doomed: { destroy(): void }): void => queueMicrotask(() => doomed.destroy());

/** Sets the bind groups that `collect` has filled. */
export function setGroups(encoder: GPURenderPassEncoder | GPUComputePassEncoder, { groups }: LaidOut): void {
  for (let index = 0; index < groups.length; index++) encoder.setBindGroup(index, groups[index]!.finish());
}

/** Binds WGSL bundles on the app's own device, for its own textures and draws. */
export class WebGpuRuntime<Texture = NativeTexture> extends Runtime<WebGpuPass, Texture, WebGpuOptions> {
  readonly #defaults: WebGpuOptions;
  device!: GPUDevice;
  /** @internal */
  storage: StorageBinder | undefined;
  readonly #views = new WeakMap<GPUTexture, Map<string, GPUTextureView>>();
  #isLost = false;
  #frame = 0;
  /** The encoder of the last draw or dispatch, until the app's code yields. */
  #drawing: object | undefined;
  /** The encoder that was open when the app's code last yielded. */
  #interrupted: object | undefined;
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
    return prepared !== undefined && this.bind(encoder, material, prepared);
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
    if (manifest.storageBuffers && !this.storage)
      throw new Error('It reads storage, so make a WebGpuCompute for this runtime first.');
    const pass = layOut(
      device,
      manifest,
      drawingNeedsOf(manifest, settings),
      this.storage?.entriesOf(device, manifest),
    );
    return { ...settings, ...pass, pipeline: await createPipeline(device, manifest, code, pass.layouts, settings) };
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

  /** The number of the frame that an encoder's next command is in. @internal */
  frameOf(encoder: object): number {
    if (!this.#drawing) {
      queueMicrotask(this.#noteYield);
      // A pass that goes on after an `await` has not been submitted, so its draws still need their buffers.
      if (encoder !== this.#interrupted) this.#frame++;
    }
    this.#drawing = encoder;
    return this.#frame;
  }

  protected bind<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    pass: WebGpuPass,
  ): boolean {
    if (!this.collect(material, pass, this.frameOf(encoder))) return false;
    const { stencil } = pass.manifest.state;
    encoder.setPipeline(pass.pipeline);
    setGroups(encoder, pass);
    if (stencil) encoder.setStencilReference(stencil.reference);
    return true;
  }

  /** Gives a pass's bind groups the material's resources. It throws before anything is encoded. @internal */
  collect<Types extends ShaderTypes, Pass extends LaidOut>(
    material: Material<Types, Texture, Pass>,
    pass: Pass,
    frame: number,
  ): boolean {
    const { groups } = pass;
    for (const group of groups) group.begin();
    for (const block of pass.manifest.blocks)
      groups[block.group]!.add(block.binding, this.#bufferOf(material.uniformsOf(block), frame));
    for (const use of pass.textures) {
      const given = material.textureFor(use.name) as Texture | undefined;
      const texture = given ? this.textureOf(given, use) : this.#neutralOf(use);
      // A bake holds linear colour in any format.
      if (use.colorSpace === 'srgb' && !material.sources.has(use.name)) checkDecodes(texture, use);
      groups[use.group]!.add(use.binding, texture instanceof GPUTextureView ? texture : this.#viewOf(texture, use));
    }
    for (const { group, binding, samplerObject } of pass.samplers) groups[group]!.add(binding, samplerObject);
    return this.storage?.add(this.device, material, pass) ?? true;
  }

  #bufferOf(uniforms: Uniforms, frame: number): object {
    const { resources } = this;
    const { byteLength } = uniforms.bytes;
    let buffers = resources.get<UniformBuffers>(uniforms, '');
    if (buffers?.byteLength !== byteLength) {
      resources.free(uniforms);
      buffers = resources.keep(uniforms, '', new UniformBuffers(this.device, byteLength), destroyLater);
    }
    return buffers.bindingFor(uniforms, frame);
  }

  protected textureOf(given: Texture, _use: TextureUse): GPUTexture | GPUTextureView {
    return (given as { texture?: GPUTexture }).texture ?? (given as GPUTexture);
  }

  #neutralOf(use: TextureUse): GPUTexture {
    const { device, resources } = this;
    return (
      resources.get(this, use.neutralKey) ??
      resources.keep(this, use.neutralKey, createNeutral(device, use), destroyLater)
    );
  }

  #viewOf(texture: GPUTexture, use: TextureUse): GPUTextureView {
    if (!this.#views.has(texture)) this.#views.set(texture, new Map());
    const views = this.#views.get(texture)!;
    if (!views.has(use.key)) {
      checkKind(texture, use);
      views.set(use.key, texture.createView({ dimension: use.dimension, aspect: use.depth ? 'depth-only' : 'all' }));
    }
    return views.get(use.key)!;
  }
}
