/** The app's own buffers and textures, as storage. */

import type { StorageBufferBinding, StorageTextureBinding } from '@mordant/format';
import { BUFFER, TEXTURE } from '../webgpu/flags.js';
import { isImage, type Declaration, type Storage } from './bindings.js';

/** A part of one of the app's own buffers, in bytes. */
export interface BufferRange {
  readonly buffer: GPUBuffer;
  /** Default: 0. */
  readonly offset?: number;
  /** Default: the rest. */
  readonly size?: number;
}

export const NEEDS_BUFFER = 'needs a buffer, not a texture';
export const NEEDS_TEXTURE = 'needs a texture, not a buffer';
const LOST = 'went with the lost device. Bind a new one';

export function sizeFault({ byteLength, stride = 4 }: StorageBufferBinding, size: number): string | undefined {
  const least = byteLength ?? stride;
  return size < least ? `needs at least ${least} bytes, but has ${size}` : undefined;
}

class HostBuffer implements Storage {
  readonly #device: GPUDevice;
  readonly #range: Required<BufferRange>;
  /** None of what it depends on can change. */
  readonly #fault: string | undefined;

  constructor(
    device: GPUDevice,
    readonly memory: GPUBuffer,
    offset: number,
    size: number,
  ) {
    this.#device = device;
    // WebGPU binds only whole words.
    this.#range = { buffer: memory, offset, size: size - (size % 4) };
    const { minStorageBufferOffsetAlignment: alignment, maxStorageBufferBindingSize: most } = device.limits;
    if (!(memory.usage & BUFFER.storage)) this.#fault = 'needs a buffer with the usage STORAGE';
    else if (!(offset >= 0 && offset % alignment === 0))
      this.#fault = `needs an offset that is a multiple of this device's ${alignment}, not ${offset}`;
    else if (!(offset + size <= memory.size))
      this.#fault = `ends at byte ${offset + size}, but its buffer has ${memory.size}`;
    else if (size > most)
      this.#fault = `has ${size} bytes, but this device binds at most ${most}. Bind a part, as { buffer, offset, size }`;
  }

  faultFor(declaration: Declaration, device: GPUDevice): string | undefined {
    if (isImage(declaration)) return NEEDS_TEXTURE;
    return device === this.#device ? (this.#fault ?? sizeFault(declaration, this.#range.size)) : LOST;
  }

  resourceFor(): object {
    return this.#range;
  }

  overlaps(other: Storage): boolean {
    if (!(#range in other)) return true;
    const first = this.#range;
    const second = other.#range;
    return first.offset < second.offset + second.size && second.offset < first.offset + first.size;
  }
}

export function textureFault({ format, dimension }: StorageTextureBinding, texture: GPUTexture): string | undefined {
  if (!(texture.usage & TEXTURE.storage)) return 'needs a texture with the usage STORAGE_BINDING';
  if (texture.format !== format) return `needs the format ${format}, not ${texture.format}`;
  if ((texture.dimension === '3d') !== (dimension === '3d') || (dimension === '2d' && texture.depthOrArrayLayers > 1))
    return `needs a ${dimension} texture`;
  return undefined;
}

const views = /* @__PURE__ */ new WeakMap<GPUTexture, Record<string, GPUTextureView>>();

/** Of its first mip level. */
export function storageViewOf(texture: GPUTexture, { dimension }: StorageTextureBinding): GPUTextureView {
  if (!views.has(texture)) views.set(texture, {});
  return (views.get(texture)![dimension] ??= texture.createView({ dimension, mipLevelCount: 1 }));
}

/** A view tells nothing of itself, so only WebGPU can check one. */
export class HostTexture implements Storage {
  readonly memory: GPUTexture | undefined;
  readonly #device: GPUDevice;
  readonly #given: GPUTexture | GPUTextureView;

  constructor(device: GPUDevice, given: GPUTexture | GPUTextureView) {
    this.#device = device;
    this.#given = given;
    this.memory = given instanceof GPUTexture ? given : undefined;
  }

  faultFor(declaration: Declaration, device: GPUDevice): string | undefined {
    if (!isImage(declaration)) return NEEDS_BUFFER;
    return device === this.#device ? this.memory && textureFault(declaration, this.memory) : LOST;
  }

  resourceFor(declaration: StorageTextureBinding): object {
    return this.memory ? storageViewOf(this.memory, declaration) : this.#given;
  }
}

const known = /* @__PURE__ */ new WeakMap<object, Map<string, Storage>>();

/** The same memory gives the same object, so that an app which swaps two buffers makes no new bind groups. */
export function hostStorageOf(
  device: GPUDevice,
  given: GPUBuffer | BufferRange | GPUTexture | GPUTextureView,
): Storage | undefined {
  const isWhole = given instanceof GPUBuffer || given instanceof GPUTexture || given instanceof GPUTextureView;
  const memory = isWhole ? given : given?.buffer;
  if (!isWhole && !(memory instanceof GPUBuffer)) return undefined;
  const key = isWhole ? '' : `${given.offset} ${given.size}`;
  if (!known.has(memory)) known.set(memory, new Map());
  const parts = known.get(memory)!;
  if (parts.has(key)) return parts.get(key);
  if (memory instanceof GPUBuffer) {
    const { offset = 0, size = memory.size - offset }: Omit<BufferRange, 'buffer'> = isWhole ? {} : given;
    parts.set(key, new HostBuffer(device, memory, offset, size));
  } else parts.set(key, new HostTexture(device, memory));
  return parts.get(key);
}
