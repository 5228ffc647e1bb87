import { floatToHalfBits, halfBitsToFloat, type StorageFormat, type StorageTextureBinding } from '@mordant/format';
import type { Size } from '../drawing/images.js';
import { paddedRow, TEXTURE } from '../webgpu/flags.js';
import { createTexture } from '../webgpu/textures.js';
import { isImage, type Declaration, type StorageUser } from './bindings.js';
import { NEEDS_BUFFER, storageViewOf, textureFault } from './host-storage.js';
import { OwnedStorage, readBack, type StorageHome } from './owned-storage.js';

/** The size of a storage texture, in texels. */
export interface WebGpuTextureSize {
  readonly width: number;
  readonly height: number;
  /** Array layers or 3D slices. Default: 1. */
  readonly layers?: number;
}

/** The channels that a format has, for each texel, with rows from the top. Those of 8 bits are bytes, and halves are floats. */
export type StoredTexels = Float32Array | Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array;

/** Room for the texels as they are stored. A format's name gives its channels, their bits and their kind. */
function roomFor(format: StorageFormat, [width, height, layers]: Size): StoredTexels {
  const length = (format.startsWith('rgba') ? 4 : 1) * width * height * layers;
  const isSigned = /snorm|sint/.test(format);
  if (format.includes('8')) return new (isSigned ? Int8Array : Uint8Array)(length);
  if (format.includes('16')) return new (isSigned ? Int16Array : Uint16Array)(length);
  return new (format.endsWith('float') ? Float32Array : isSigned ? Int32Array : Uint32Array)(length);
}

/** A storage texture that was made for a kernel's declaration. A material's `setTexture` takes it too. */
export class WebGpuTexture extends OwnedStorage<StorageTextureBinding, GPUTexture> {
  readonly #size: Size;

  /** @internal */
  constructor(home: StorageHome, owner: StorageUser, name: string, { width, height, layers = 1 }: WebGpuTextureSize) {
    super(home, owner, name, 'storage texture', (all) => all.filter(isImage));
    this.#size = [width, height, layers];
  }

  /** For the app's own commands. A new build or a lost device may replace it, so ask in each frame. */
  get texture(): GPUTexture {
    return this.memory;
  }

  /** Replaces every texel, before all the commands of the next submission. The numbers are as `read` gives them. */
  write(data: ArrayLike<number>): void {
    const { format } = this.declared;
    const [, height, layers] = this.#size;
    const stored = roomFor(format, this.#size);
    if (data.length !== stored.length)
      throw new Error(`${this.name} needs ${stored.length} numbers, not ${data.length}.`);
    stored.set(format === 'rgba16float' ? Uint16Array.from(data, floatToHalfBits) : data);
    const wrong = format.endsWith('float') ? -1 : stored.findIndex((value, index) => value !== data[index]);
    if (wrong >= 0)
      throw new Error(`${this.name} is ${format}, whose stored whole numbers do not include ${data[wrong]}.`);
    const layout = { bytesPerRow: stored.byteLength / height / layers, rowsPerImage: height };
    this.device.queue.writeTexture({ texture: this.memory }, stored.buffer as ArrayBuffer, layout, this.#size);
  }

  /** The texels as they are after all that has been submitted. */
  async read(): Promise<StoredTexels> {
    const {
      memory: texture,
      declared: { format },
    } = this;
    const [, height, layers] = this.#size;
    const stored = roomFor(format, this.#size);
    const rowCount = height * layers;
    const rowBytes = stored.byteLength / rowCount;
    const bytesPerRow = paddedRow(rowBytes);
    const padded = await readBack(this.device, bytesPerRow * rowCount, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow, rowsPerImage: height }, this.#size),
    );
    const bytes = new Uint8Array(stored.buffer);
    for (let row = 0; row < rowCount; row++)
      bytes.set(new Uint8Array(padded, row * bytesPerRow, rowBytes), row * rowBytes);
    return format === 'rgba16float' ? Float32Array.from(stored, halfBitsToFloat) : stored;
  }

  /** @internal */
  faultFor(declaration: Declaration, device: GPUDevice): string | undefined {
    if (!isImage(declaration)) return NEEDS_BUFFER;
    return device === this.device ? textureFault(declaration, this.memory) : 'is on another device';
  }

  /** @internal */
  resourceFor(declaration: StorageTextureBinding): object {
    return storageViewOf(this.memory, declaration);
  }

  /** @internal */
  protected suits(_: GPUTexture, before: StorageTextureBinding, { format, dimension }: StorageTextureBinding): boolean {
    return format === before.format && dimension === before.dimension;
  }

  /** @internal */
  protected create(declared: StorageTextureBinding): GPUTexture {
    const { dimension, format } = declared;
    const { maxTextureDimension2D: flat, maxTextureDimension3D: deep, maxTextureArrayLayers } = this.device.limits;
    const most = dimension === '3d' ? [deep, deep, deep] : [flat, flat, dimension === '2d' ? 1 : maxTextureArrayLayers];
    if (!this.#size.every((side, axis) => Number.isInteger(side) && side > 0 && side <= most[axis]!))
      throw new Error(
        `${this.name} cannot be ${this.#size.join(' by ')}. On this device it can be up to ${most.join(' by ')}.`,
      );
    return createTexture(this.device, declared, this.#size, format, 1, TEXTURE.storage | TEXTURE.copyFrom);
  }
}
