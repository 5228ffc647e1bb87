import { countVertices, scalarOf, SCREEN, SHADOW_PASS, type Mesh, type PassManifest } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import { dataOf, layoutKeyOf, type DrawOptions } from '../drawing/mesh-data.js';
import { passToDraw } from '../drawing/pass-to-draw.js';
import type { TextureUse } from '../drawing/texture-uses.js';
import { BUFFER } from './flags.js';
import { argumentsIn, type IndirectBuffer } from './indirect.js';
import { destroyLater, WebGpuRuntime, type NativeTexture, type WebGpuMaterial } from './runtime.js';
import { ImageUploader } from './upload.js';

type Texture = NativeTexture | TextureImage;

interface Geometry {
  readonly buffers: readonly GPUBuffer[];
  readonly indices: GPUBuffer | undefined;
  readonly count: number;
}

/** The options of `drawIndirect`. */
export interface IndirectDrawOptions<PassName extends string = string> extends Pick<DrawOptions<PassName>, 'pass'> {
  /** Its attributes and indices. Default: none, for a shader that finds its vertices by their indices. */
  readonly mesh?: Mesh;
  /** Where in the buffer the counts start, in bytes. Default: 0. */
  readonly offset?: number;
}

const NO_MESH: Mesh = { vertexCount: 0 };

const holdsNothing = (): void => {};

/** The runtime, for an app that has no engine: it also uploads images and meshes, and draws. */
export class WebGpuRenderer extends WebGpuRuntime<Texture> {
  #uploader: ImageUploader | undefined;

  /** False while it cannot draw. */
  draw<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    mesh = SCREEN,
    options?: DrawOptions<Types['passes']>,
  ): boolean {
    return this.#draw(encoder, material, mesh, options?.pass, options?.instances ?? mesh.instanceCount ?? 1);
  }

  /** Draws with the counts that a buffer holds: `DrawArguments`, or `DrawIndexedArguments` for a mesh that has indices. */
  drawIndirect<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    counts: IndirectBuffer,
    options?: IndirectDrawOptions<Types['passes']>,
  ): boolean {
    const mesh = options?.mesh ?? NO_MESH;
    const offset = options?.offset ?? 0;
    const buffer = argumentsIn(counts, offset, mesh.indices ? 'indexed draw' : 'draw');
    return this.#draw(encoder, material, mesh, options?.pass, buffer, offset);
  }

  #draw<Types extends ShaderTypes>(
    encoder: GPURenderPassEncoder,
    material: WebGpuMaterial<Types, Texture>,
    mesh: Mesh,
    name: Types['passes'] | undefined,
    instancesOrCounts: number | GPUBuffer,
    offset = 0,
  ): boolean {
    const chosen = passToDraw(material, name);
    for (const pass of material.passes) {
      if (chosen ? pass !== chosen : pass.name === SHADOW_PASS) continue;
      if (pass.vertexBuffers) throw new Error('A material with `vertexBuffers` draws through `use`.');
      const { buffers, indices, count } =
        this.resources.get<Geometry>(mesh, layoutKeyOf(pass.manifest)) ?? this.#createGeometry(mesh, pass.manifest);
      if (!this.bind(encoder, material, pass)) return false;
      for (let slot = 0; slot < buffers.length; slot++) encoder.setVertexBuffer(slot, buffers[slot]!);
      if (indices) encoder.setIndexBuffer(indices, 'uint32');
      if (typeof instancesOrCounts === 'number') encoder[indices ? 'drawIndexed' : 'draw'](count, instancesOrCounts);
      else encoder[indices ? 'drawIndexedIndirect' : 'drawIndirect'](instancesOrCounts, offset);
    }
    return material.passes.length > 0;
  }

  protected override textureOf(given: Texture, use: TextureUse): GPUTexture | GPUTextureView {
    if (this.isNative(given) || 'texture' in given) return super.textureOf(given, use);
    const { device, resources } = this;
    if (this.#uploader?.device !== device) this.#uploader = new ImageUploader(device);
    return (
      resources.get(given, use.key) ??
      resources.keep(given, use.key, this.#uploader.upload(given as TextureImage, use), destroyLater)
    );
  }

  #createGeometry(mesh: Mesh, pass: PassManifest): Geometry {
    const { attributes } = pass;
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
    return resources.keep(mesh, layoutKeyOf(pass), { buffers, indices, count }, holdsNothing);
  }
}
