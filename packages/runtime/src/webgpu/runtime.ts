import type { ShaderTypes } from '../compiled-shader.js';
import { textureUsesOf, type TextureImage, type TextureUse } from '../drawing/images.js';
import type { Material, PreparedPass } from '../drawing/material.js';
import { countVertices, dataOf, scalarOf, SCREEN, type DrawOptions, type Mesh } from '../drawing/mesh.js';
import { Runtime, SHADOW_PASS, type Code } from '../drawing/runtime.js';
import type { PassManifest, SamplerBinding } from '../manifest.js';
import type { Uniforms } from '../parameter-values.js';
import { BindGroups } from './bind-groups.js';
import { BUFFER } from './flags.js';
import {
  checkDevice,
  createLayouts,
  createPipeline,
  createSampler,
  type Attachments,
  type PipelineSettings,
  type VertexBuffer,
} from './pipeline.js';
import { TextureUploader } from './textures.js';
import { UniformBuffers } from './uniform-buffers.js';

export type * from './flags.js';

export interface WebGpuOptions {
  /** Default: the canvas's preferred format, and `depth24plus`. */
  readonly attachments?: Attachments;
  /** For the pass `shadow`. Default: `depth32float` alone. */
  readonly shadowAttachments?: Attachments;
  /** For `use`. Default: a buffer for each of a pass's attributes, in its order. */
  readonly vertexBuffers?: readonly VertexBuffer[];
}

export interface WebGpuPass extends PreparedPass, PipelineSettings {
  readonly pipeline: GPURenderPipeline;
  /** By group. */
  readonly layouts: readonly GPUBindGroupLayout[];
  readonly groups: readonly BindGroups[];
  readonly textures: readonly TextureUse[];
  readonly samplers: readonly (SamplerBinding & { readonly samplerObject: GPUSampler })[];
  /** Equal for passes that read a mesh alike. */
  readonly attributeKey: string;
}

type Native = GPUTexture | GPUTextureView;

export type WebGpuMaterial<Types extends ShaderTypes = ShaderTypes> = Material<Types, WebGpuPass, Native>;

interface Geometry {
  readonly buffers: readonly GPUBuffer[];
  readonly indices: GPUBuffer | undefined;
  readonly count: number;
}

/** Commands that are not submitted yet may still refer to it. */
const destroyLater = (doomed: { destroy(): void }): void => queueMicrotask(() => doomed.destroy());

const holdsNothing = (): void => {};

/** Draws WGSL bundles on the app's own device. */
export class WebGpuRuntime extends Runtime<WebGpuPass, Native, WebGpuOptions> {
  device!: GPUDevice;
  private uploader!: TextureUploader;
  private readonly views = new WeakMap<GPUTexture, Map<string, GPUTextureView>>();
  private isLost = false;
  private frame = 0;
  private isEndQueued = false;
  private readonly commands: GPUCommandBuffer[] = [];

  /** `defaults` are for all its materials. */
  constructor(
    device: GPUDevice,
    private readonly defaults: WebGpuOptions = {},
  ) {
    super('wgsl');
    this.moveTo(device);
  }

  /** Sets a pass's pipeline and bind groups, for a draw of the app's own. False while it cannot draw. */
  use<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types>,
    pass: Types['passes'] = 'main',
  ): boolean {
    const prepared = material.pass(pass);
    if (prepared) this.bind(encoder, material, prepared);
    return prepared !== undefined;
  }

  /** False while it cannot draw. */
  draw<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types>,
    mesh = SCREEN,
    options?: DrawOptions<Types['passes']>,
  ): boolean {
    const chosen = options?.pass === undefined ? undefined : material.pass(options.pass);
    for (const pass of material.passes) {
      if (chosen ? pass !== chosen : pass.name === SHADOW_PASS) continue;
      if (pass.vertexBuffers) throw new Error('A material with `vertexBuffers` draws through `use`.');
      const { buffers, indices, count } =
        this.resources.get<Geometry>(mesh, pass.attributeKey) ?? this.createGeometry(mesh, pass);
      this.bind(encoder, material, pass);
      for (let slot = 0; slot < buffers.length; slot++) encoder.setVertexBuffer(slot, buffers[slot]!);
      if (indices) encoder.setIndexBuffer(indices, 'uint32');
      encoder[indices ? 'drawIndexed' : 'draw'](count, options?.instances ?? 1);
    }
    return material.passes.length > 0;
  }

  /** Submits a frame, whose uniform buffers can then be written again. Otherwise a frame ends when the app's code yields. */
  submit(encoder: GPUCommandEncoder): void {
    this.commands[0] = encoder.finish();
    this.device.queue.submit(this.commands);
    this.frame++;
  }

  /** Moves to a new device, after the old one was lost. It resolves when the materials can draw again. */
  restore(device: GPUDevice): Promise<void> {
    this.resources.freeAll();
    if (!this.isLost) this.lose();
    this.moveTo(device);
    return this.rebuild();
  }

  protected isNative(texture: unknown): texture is Native {
    return texture instanceof GPUTexture || texture instanceof GPUTextureView;
  }

  protected settingsOf({ name }: PassManifest, options: WebGpuOptions | undefined): PipelineSettings {
    const {
      attachments,
      shadowAttachments = { depth: 'depth32float' },
      vertexBuffers,
    } = { ...this.defaults, ...options };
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
      attributeKey: JSON.stringify(manifest.attributes),
      pipeline: await createPipeline(device, manifest, code, layouts, settings),
    };
  }

  private moveTo(device: GPUDevice): void {
    this.device = device;
    this.uploader = new TextureUploader(device);
    this.isLost = false;
    void device.lost.then(() => {
      if (device !== this.device) return;
      this.isLost = true;
      this.lose();
    });
  }

  private readonly endFrame = (): void => {
    this.isEndQueued = false;
    this.frame++;
  };

  private bind<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types>,
    pass: WebGpuPass,
  ): void {
    const { groups, manifest } = pass;
    if (!this.isEndQueued) queueMicrotask(this.endFrame);
    this.isEndQueued = true;
    for (const group of groups) group.begin();
    for (const block of manifest.blocks)
      groups[block.group]!.add(block.binding, this.bufferOf(material.uniformsOf(block)));
    for (const use of pass.textures)
      groups[use.group]!.add(use.binding, this.viewOf(material.textures.get(use.name) ?? use.fallback, use));
    for (const { group, binding, samplerObject } of pass.samplers) groups[group]!.add(binding, samplerObject);
    encoder.setPipeline(pass.pipeline);
    for (let index = 0; index < groups.length; index++) encoder.setBindGroup(index, groups[index]!.finish());
    if (manifest.state.stencil) encoder.setStencilReference(manifest.state.stencil.reference);
  }

  private bufferOf(uniforms: Uniforms): object {
    const { resources } = this;
    const { byteLength } = uniforms.bytes;
    let buffers = resources.get<UniformBuffers>(uniforms, '');
    if (buffers?.byteLength !== byteLength) {
      resources.free(uniforms);
      buffers = resources.keep(uniforms, '', new UniformBuffers(this.device, byteLength), destroyLater);
    }
    return buffers.bindingFor(uniforms, this.frame);
  }

  private viewOf(given: TextureImage | Native, use: TextureUse): GPUTextureView {
    if (given instanceof GPUTextureView) return given;
    const { resources } = this;
    const texture =
      given instanceof GPUTexture
        ? given
        : (resources.get<GPUTexture>(given, use.key) ??
          resources.keep(given, use.key, this.uploader.upload(given, use), destroyLater));
    if (!this.views.has(texture)) this.views.set(texture, new Map());
    const views = this.views.get(texture)!;
    if (!views.has(use.key))
      views.set(use.key, texture.createView({ dimension: use.dimension, aspect: use.depth ? 'depth-only' : 'all' }));
    return views.get(use.key)!;
  }

  private createGeometry(mesh: Mesh, { manifest: { attributes }, attributeKey }: WebGpuPass): Geometry {
    const { device, resources } = this;
    const count = countVertices(mesh, attributes);
    const bufferOf = (key: string, usage: number, dataOfIt: () => ArrayBufferView<ArrayBuffer>): GPUBuffer => {
      const known = resources.get<GPUBuffer>(mesh, key);
      if (known) return known;
      const data = dataOfIt();
      const buffer = device.createBuffer({ size: data.byteLength, usage: usage | BUFFER.copyTo });
      device.queue.writeBuffer(buffer, 0, data);
      return resources.keep(mesh, key, buffer, destroyLater);
    };
    const buffers = attributes.map((attribute) =>
      bufferOf(`${scalarOf(attribute)} ${attribute.name}`, BUFFER.vertex, () => dataOf(mesh, attribute)),
    );
    const indices = mesh.indices && bufferOf('', BUFFER.index, () => new Uint32Array(mesh.indices!));
    return resources.keep(mesh, attributeKey, { buffers, indices, count }, holdsNothing);
  }
}
