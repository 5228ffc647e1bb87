import type { Uniforms } from '@mordant/format';
import { BUFFER } from './flags.js';

interface Copy {
  readonly buffer: GPUBuffer;
  /** The last frame that drew with it. */
  frame: number;
}

/**
 * The buffer of one block. WebGPU does all writes before any draw that is submitted after them, so a block that changes
 * between two draws of a frame needs a further buffer. Those are kept for later frames.
 */
export class UniformBuffers {
  readonly #device: GPUDevice;
  readonly #copies: Copy[] = [];
  #current!: Copy;
  #version = -1;
  #next = 0;

  constructor(
    device: GPUDevice,
    readonly byteLength: number,
  ) {
    this.#device = device;
  }

  bindingFor({ version, bytes }: Uniforms, frame: number): object {
    const device = this.#device;
    const copies = this.#copies;
    if (this.#current?.frame !== frame) this.#next = 0;
    if (version !== this.#version) {
      while (copies[this.#next]?.frame === frame) this.#next++;
      this.#current = copies[this.#next] ??= {
        buffer: device.createBuffer({ size: this.byteLength, usage: BUFFER.uniform | BUFFER.copyTo }),
        frame,
      };
      device.queue.writeBuffer(this.#current.buffer, 0, bytes);
      this.#version = version;
    }
    this.#current.frame = frame;
    return this.#current;
  }

  destroy(): void {
    for (const { buffer } of this.#copies) buffer.destroy();
  }
}
