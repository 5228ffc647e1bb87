import { bytesPerTexelOf, levelCountOf, type BakeLevel, type BakeManifest } from '@mordant/format';
import { BUFFER, paddedRow, TEXTURE } from '../webgpu/flags.js';
import { createTexture } from '../webgpu/textures.js';

/** No kernel can write an sRGB format, and compatibility mode cannot view a cube as the array that a kernel writes. */
const isWritable = ({ format, dimension }: BakeManifest): boolean =>
  format !== 'rgba8unorm-srgb' && dimension !== 'cube';

/** The texture that a kernel fills, and whatever else it takes to fill it. */
export class BakeTarget {
  readonly texture: GPUTexture;
  readonly #temporaries: (GPUTexture | GPUBuffer)[] = [];
  readonly #device: GPUDevice;
  readonly #layout: BakeManifest;

  constructor(device: GPUDevice, layout: BakeManifest) {
    const { width, height, layers, format, mipmaps } = layout;
    this.#device = device;
    this.#layout = layout;
    const usage =
      TEXTURE.copyFrom | (isWritable(layout) ? TEXTURE.storage : 0) | (mipmaps === 'averaged' ? TEXTURE.attachment : 0);
    this.texture = createTexture(device, layout, [width, height, layers], format, levelCountOf(layout), usage);
  }

  /** `write` encodes the commands that fill a view of one level. */
  fillLevel(
    encoder: GPUCommandEncoder,
    { level, width, height }: BakeLevel,
    write: (view: GPUTextureView) => void,
  ): void {
    const { dimension: sampled, layers, format } = this.#layout;
    const dimension = sampled === 'cube' ? '2d-array' : sampled;
    if (isWritable(this.#layout))
      return write(this.texture.createView({ dimension, baseMipLevel: level, mipLevelCount: 1 }));

    const size = [width, height, layers];
    const plainFormat = format === 'rgba8unorm-srgb' ? 'rgba8unorm' : format;
    const plain = createTexture(this.#device, { dimension }, size, plainFormat, 1, TEXTURE.storage | TEXTURE.copyFrom);
    this.#temporaries.push(plain);
    write(plain.createView({ dimension }));
    // Compatibility mode copies straight across only between equal formats.
    const bytesPerRow = paddedRow(bytesPerTexelOf(format) * width);
    const buffer = this.#device.createBuffer({
      size: bytesPerRow * height * layers,
      usage: BUFFER.copyFrom | BUFFER.copyTo,
    });
    this.#temporaries.push(buffer);
    const rows = { buffer, bytesPerRow, rowsPerImage: height };
    encoder.copyTextureToBuffer({ texture: plain }, rows, size);
    encoder.copyBufferToTexture(rows, { texture: this.texture, mipLevel: level }, size);
  }

  /** For when the commands have been submitted, or abandoned. */
  freeTemporaries(): void {
    for (const temporary of this.#temporaries.splice(0)) temporary.destroy();
  }
}
