/** The memory that a kernel writes. */

import type { StorageFormat } from '@mordant/format';
import {
  componentCount,
  roundToHalf,
  scalarOf,
  UNSIZED,
  type StorageBuffer,
  type StorageTexture,
  type WorkgroupMemory,
} from '@mordant/ir';
import { EvaluationError } from './plain-values.js';

/** The texels of a storage texture, which a kernel writes in place. */
export interface StorageImage {
  readonly width: number;
  readonly height: number;
  /** Array layers or 3D slices. Default: 1. */
  readonly layers?: number | undefined;
  /** RGBA with rows from the top. It receives what a sample of the texture's format would give. */
  readonly data: Float32Array;
}

export interface StorageBindings {
  /** Storage buffers by name. A kernel reads and writes their bytes in place. */
  readonly storageBuffers?: Readonly<Record<string, ArrayBufferView>> | undefined;
  readonly storageTextures?: Readonly<Record<string, StorageImage>> | undefined;
}

const normalised = (least: number, steps: number) => (value: number) =>
  Math.round(Math.min(Math.max(value || 0, least), 1) * steps) / steps;

const ROUNDING: Record<StorageFormat, (value: number, channel: number) => number> = {
  rgba8unorm: normalised(0, 255),
  rgba8snorm: normalised(-1, 127),
  rgba16float: roundToHalf,
  rgba32float: (value) => value,
  r32float: (value, channel) => (channel === 0 ? value : Number(channel === 3)),
};

const VIEWS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array, bool: Uint32Array };

export type Cells = InstanceType<(typeof VIEWS)[keyof typeof VIEWS]> | Float64Array;

export interface ImageWriter extends Required<Omit<StorageImage, 'data'>> {
  write(x: number, y: number, layer: number, color: readonly number[]): void;
}

function given<T>(record: Readonly<Record<string, T>> | undefined, kind: string, name: string): T {
  if (record && Object.hasOwn(record, name)) return record[name]!;
  throw new EvaluationError(`The kernel needs the storage ${kind} ${name}.`);
}

export class Storage {
  private readonly shared = new Map<WorkgroupMemory, Float64Array>();

  constructor(private readonly bindings: StorageBindings) {}

  /** On a GPU, workgroup memory starts with whatever was there. NaN makes a read of that show. */
  startWorkgroup(): void {
    for (const cells of this.shared.values()) cells.fill(NaN);
  }

  /** One cell for each scalar. */
  cells(memory: WorkgroupMemory | StorageBuffer): Cells {
    if (memory.space === 'buffer') return this.view(memory);
    if (!this.shared.has(memory)) this.shared.set(memory, new Float64Array(componentCount(memory.type)));
    return this.shared.get(memory)!;
  }

  private view({ name, type }: StorageBuffer): Cells {
    const { buffer, byteOffset, byteLength } = given(this.bindings.storageBuffers, 'buffer', name);
    const least = 4 * componentCount(type.length === UNSIZED ? type.element : type);
    if (byteLength < least || byteOffset % 4 !== 0)
      throw new EvaluationError(
        `The storage buffer ${name} needs ${least} bytes, on a multiple of four, but has ${byteLength}.`,
      );
    return new VIEWS[scalarOf(type.element)](buffer as ArrayBuffer, byteOffset, byteLength >> 2);
  }

  image({ name, format }: StorageTexture): ImageWriter {
    const { width, height, layers = 1, data } = given(this.bindings.storageTextures, 'texture', name);
    if (!(data instanceof Float32Array) || data.length !== 4 * width * height * layers)
      throw new EvaluationError(
        `The storage texture ${name} needs a Float32Array of ${4 * width * height * layers} numbers.`,
      );
    const round = ROUNDING[format];
    const write: ImageWriter['write'] = (x, y, layer, color) => {
      if (x < 0 || y < 0 || layer < 0 || x >= width || y >= height || layer >= layers) return;
      data.set(color.map(round), 4 * ((layer * height + y) * width + x));
    };
    return { width, height, layers, write };
  }
}
