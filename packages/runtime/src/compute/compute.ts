import type { CompiledShader, ShaderTypes } from '../compiled-shader.js';
import type { Material, MaterialOptions, PreparedPass } from '../drawing/material.js';
import { argumentsIn, type IndirectBuffer } from '../webgpu/indirect.js';
import type { NativeTexture, WebGpuRuntime } from '../webgpu/runtime.js';
import { checkStorage, setStorage, STORAGE, writerOf, type Storage, type StorageUser } from './bindings.js';
import { hostStorageOf, type BufferRange } from './host-storage.js';
import { begin, end, loadKernel, type ComputeEncoder, type WebGpuKernel, type WebGpuKernelPass } from './kernel.js';
import { OwnedStorage, type StorageHome } from './owned-storage.js';
import { WebGpuBuffer, type WebGpuBufferOptions } from './storage-buffer.js';
import { WebGpuTexture, type WebGpuTextureSize } from './storage-texture.js';

type Buffers<Types extends ShaderTypes> = 'storageBuffers' extends keyof Types
  ? NonNullable<Types['storageBuffers']>
  : Record<never, never>;
type Images<Types extends ShaderTypes> = 'storageTextures' extends keyof Types
  ? NonNullable<Types['storageTextures']>
  : never;

/** What `bind` takes, by the shader's names. Undefined takes one away. */
export type StorageValues<Types extends ShaderTypes> =
  string extends Images<Types>
    ? Readonly<
        Record<string, WebGpuBuffer | WebGpuTexture | GPUBuffer | BufferRange | GPUTexture | GPUTextureView | undefined>
      >
    : {
        readonly [Name in keyof Buffers<Types>]?: WebGpuBuffer<Buffers<Types>[Name]> | GPUBuffer | OwnRange | undefined;
      } & {
        readonly [Name in Images<Types>]?: WebGpuTexture | GPUTexture | GPUTextureView | undefined;
      };

/** A `WebGpuBuffer` of the wrong element has a `buffer` too, and must not pass for a range. */
type OwnRange = BufferRange & { readonly stride?: never };

/** In X, or in X, Y and Z. Invocations are rounded up to whole workgroups. */
export type DispatchSize =
  | { readonly invocations: number | readonly number[]; readonly workgroups?: never }
  | { readonly workgroups: number | readonly number[]; readonly invocations?: never };

/** `createMaterial` takes a kernel's shader too, but compiles none of it. */
const kernels = /* @__PURE__ */ new WeakSet<object>();

/** Kernels and storage for a runtime, a renderer or a baker. Make it before any material that reads a storage buffer. */
export class WebGpuCompute<Texture = NativeTexture> {
  readonly #runtime: WebGpuRuntime<Texture>;
  readonly #home: StorageHome;

  constructor(runtime: WebGpuRuntime<Texture>) {
    this.#runtime = runtime;
    this.#home = { runtime, alive: new Set() };
    runtime.storage = STORAGE;
  }

  /** Resolves when the kernel can run. The runtime's `dispose` frees it, as it does a material. */
  async createKernel<Types extends ShaderTypes>(
    shader: CompiledShader<Types>,
    options?: Pick<MaterialOptions<NoInfer<Types>>, 'tier'>,
  ): Promise<WebGpuKernel<Types, Texture>> {
    const kernel = await loadKernel(this.#runtime, shader, options);
    const { kind, bake, name } = kernel.manifest;
    kernels.add(kernel);
    if (kind === 'compute') return kernel;
    kernel.dispose();
    throw new Error(`${name} is not a kernel. Give it to \`${bake ? 'createBake' : 'createMaterial'}\`.`);
  }

  /** Makes a buffer as a kernel or a material declares it, and binds it there. */
  createBuffer<Types extends ShaderTypes, Pass extends PreparedPass, Name extends keyof Buffers<Types> & string>(
    owner: Material<Types, Texture, Pass>,
    name: Name,
    options: WebGpuBufferOptions<NoInfer<Buffers<Types>[Name]>> = {},
  ): WebGpuBuffer<Buffers<Types>[Name]> {
    const buffer = new WebGpuBuffer<Buffers<Types>[Name]>(this.#home, owner, name, options).start();
    setStorage(owner, name, buffer);
    return buffer;
  }

  /** Makes a storage texture as a kernel declares it, and binds it there. It starts as zeros. */
  createTexture<Types extends ShaderTypes>(
    kernel: WebGpuKernel<Types, Texture>,
    name: Images<Types>,
    size: WebGpuTextureSize,
  ): WebGpuTexture {
    const texture = new WebGpuTexture(this.#home, kernel, name, size).start();
    setStorage(kernel, name, texture);
    return texture;
  }

  /** Gives a kernel or a material storage. What is left out stays. Storage that does not suit throws, and changes nothing. */
  bind<Types extends ShaderTypes, Pass extends PreparedPass>(
    user: Material<Types, Texture, Pass>,
    storage: StorageValues<NoInfer<Types>>,
  ): void {
    const values = storage as StorageValues<ShaderTypes>;
    for (const name in values) checkStorage(this.#runtime.device, user, name, this.#storageOf(name, values[name]));
    for (const name in values) setStorage(user, name, this.#storageOf(name, values[name]));
  }

  /** Encodes a run of the kernel, in the app's compute pass or in one of its own. False while it cannot run. */
  dispatch<Types extends ShaderTypes>(
    encoder: ComputeEncoder,
    kernel: WebGpuKernel<Types, Texture>,
    size: DispatchSize,
  ): boolean {
    const pass = this.#collect(encoder, kernel);
    if (!pass) return false;
    const x = this.#workgroupsOf(kernel, pass, size, 0);
    const y = this.#workgroupsOf(kernel, pass, size, 1);
    const z = this.#workgroupsOf(kernel, pass, size, 2);
    const computing = begin(encoder, pass);
    computing.dispatchWorkgroups(x, y, z);
    end(encoder, computing);
    return true;
  }

  /** As `dispatch`, with the `DispatchArguments` that a buffer holds at an offset in bytes. */
  dispatchIndirect<Types extends ShaderTypes>(
    encoder: ComputeEncoder,
    kernel: WebGpuKernel<Types, Texture>,
    counts: IndirectBuffer,
    offset = 0,
  ): boolean {
    const buffer = argumentsIn(counts, offset, 'dispatch');
    const pass = this.#collect(encoder, kernel);
    if (!pass) return false;
    const writer = writerOf(kernel, pass.manifest, buffer);
    if (writer)
      throw new Error(
        `${kernel.manifest.name} can write ${writer.name}, so that cannot also hold its own counts. Declare it as read-only there.`,
      );
    const computing = begin(encoder, pass);
    computing.dispatchWorkgroupsIndirect(buffer, offset);
    end(encoder, computing);
    return true;
  }

  #collect<Types extends ShaderTypes>(
    encoder: ComputeEncoder,
    kernel: WebGpuKernel<Types, Texture>,
  ): WebGpuKernelPass | undefined {
    const pass = kernel.passes[0];
    if (!kernels.has(kernel)) throw new Error(`${kernel.manifest.name} is not from \`createKernel\`.`);
    return pass && this.#runtime.collect(kernel, pass, this.#runtime.frameOf(encoder)) ? pass : undefined;
  }

  #workgroupsOf({ manifest }: StorageUser, pass: WebGpuKernelPass, size: DispatchSize, axis: number): number {
    const counts = size?.invocations ?? size?.workgroups;
    const count = typeof counts === 'number' ? (axis === 0 ? counts : 1) : counts && (counts[axis] ?? 1);
    if (count === undefined || !Number.isInteger(count) || count < 0)
      throw new Error(
        `A dispatch needs whole numbers of \`invocations\` or \`workgroups\`, not ${JSON.stringify(size)}.`,
      );
    const workgroups = size.invocations === undefined ? count : Math.ceil(count / pass.manifest.workgroupSize[axis]!);
    const most = this.#runtime.device.limits.maxComputeWorkgroupsPerDimension;
    if (workgroups > most)
      throw new Error(
        `${manifest.name} needs ${workgroups} workgroups in ${'XYZ'[axis]}, where this device has a maxComputeWorkgroupsPerDimension of ${most}.`,
      );
    return workgroups;
  }

  #storageOf(name: string, given: StorageValues<ShaderTypes>[string]): Storage | undefined {
    if (given === undefined || given instanceof OwnedStorage) return given;
    const storage = hostStorageOf(this.#runtime.device, given);
    if (!storage)
      throw new Error(
        `The storage ${name} must be from \`createBuffer\` or \`createTexture\`, or WebGPU's own buffer, texture or view.`,
      );
    return storage;
  }
}
