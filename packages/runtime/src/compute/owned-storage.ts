/** What the storage buffers and textures that the runtime makes have in common. */

import { describeChoices, type ShaderManifest } from '@mordant/format';
import { BUFFER } from '../webgpu/flags.js';
import { destroyLater, type WebGpuRuntime } from '../webgpu/runtime.js';
import { declarationsOf, type Declaration, type StorageUser } from './bindings.js';

/** What storage needs of the `WebGpuCompute` that made it. @internal */
export interface StorageHome {
  readonly runtime: Pick<WebGpuRuntime, 'device' | 'resources'>;
  /** The runtime frees what is garbage collected, but the app may hold only the GPU's object. */
  readonly alive: Set<object>;
}

/** It follows one shader's declaration through new builds, and is made again after a lost device. */
export abstract class OwnedStorage<Declared extends Declaration, Memory extends GPUBuffer | GPUTexture> {
  /** @internal */
  readonly owner: StorageUser;
  readonly #home: StorageHome;
  readonly #select: (all: Declaration[]) => Declared[];
  #manifest: ShaderManifest;
  #declared: Declared;

  /** `select` gives the declarations of its kind. Of those with its name, the first counts. @internal */
  constructor(
    home: StorageHome,
    owner: StorageUser,
    readonly name: string,
    kind: string,
    select: (all: Declaration[]) => Declared[],
  ) {
    const all = select(declarationsOf(owner.manifest));
    const declared = all.find((declaration) => declaration.name === name);
    if (!declared) throw new Error(describeChoices(kind, name, all));
    this.owner = owner;
    this.#home = home;
    this.#select = select;
    this.#manifest = owner.manifest;
    this.#declared = declared;
    home.alive.add(this);
  }

  /** Frees it. Whatever it is still bound to can no longer run. */
  dispose(): void {
    this.#home.alive.delete(this);
    this.#home.runtime.resources.free(this);
  }

  /** @internal */
  get memory(): Memory {
    const { runtime, alive } = this.#home;
    if (!alive.has(this)) throw new Error(`The storage ${this.name} has been disposed of.`);
    const old = runtime.resources.get<Memory>(this, '');
    if (old && this.#manifest === this.owner.manifest) return old;
    const before = this.#declared;
    const declared = this.#select(declarationsOf(this.owner.manifest)).find(({ name }) => name === this.name) ?? before;
    const memory = old && this.suits(old, before, declared) ? old : this.create(declared, old, before);
    this.#manifest = this.owner.manifest;
    this.#declared = declared;
    if (memory === old) return old;
    runtime.resources.free(this);
    return runtime.resources.keep(this, '', memory, destroyLater);
  }

  /** That of the latest build. @internal */
  get declared(): Declared {
    void this.memory;
    return this.#declared;
  }

  /** @internal */
  get device(): GPUDevice {
    return this.#home.runtime.device;
  }

  /** Makes the memory now, so that a fault shows where the app asked for it. @internal */
  start(): this {
    try {
      void this.memory;
      return this;
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Whether memory that was made for one declaration serves the next. @internal */
  protected abstract suits(memory: Memory, before: Declared, declared: Declared): boolean;
  /** `old` was made for `before`. @internal */
  protected abstract create(declared: Declared, old: Memory | undefined, before: Declared): Memory;
}

/** Gives the bytes that `copy` puts in a buffer, after all that has been submitted. */
export async function readBack(
  device: GPUDevice,
  size: number,
  copy: (encoder: GPUCommandEncoder, into: GPUBuffer) => void,
): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size, usage: BUFFER.mapRead | BUFFER.copyTo });
  try {
    const encoder = device.createCommandEncoder();
    copy(encoder, staging);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(BUFFER.mapRead);
    return staging.getMappedRange().slice(0);
  } finally {
    staging.destroy();
  }
}
