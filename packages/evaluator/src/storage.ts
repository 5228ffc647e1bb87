/** Storage buffers, storage textures and workgroup memory. */

import type { StorageFormat } from '@mordant/format';
import {
  arrayType,
  componentCount,
  roundToHalf,
  scalarOf,
  STORAGE_FORMATS,
  UNSIZED,
  wordStrideOf,
  type StorageBuffer,
  type StorageTexture,
  type WorkgroupMemory,
} from '@mordant/ir';
import { EvaluationError } from './plain-values.js';

/** The texels of a storage texture, which a kernel reads and writes in place. */
export interface StorageImage {
  readonly width: number;
  readonly height: number;
  /** Array layers or 3D slices. Default: 1. */
  readonly layers?: number | undefined;
  /** RGBA with rows from the top. It receives what a sample of the texture's format would give. Integer formats take integer arrays. */
  readonly data: Float32Array | Int32Array | Uint32Array;
}

export interface StorageBindings {
  /** Storage buffers by name. Every stage reads their bytes, and a kernel writes them, in place. */
  readonly storageBuffers?: Readonly<Record<string, ArrayBufferView>> | undefined;
  readonly storageTextures?: Readonly<Record<string, StorageImage>> | undefined;
}

const normalised = (least: number, steps: number) => (value: number) =>
  Math.round(Math.min(Math.max(value || 0, least), 1) * steps) / steps;

const ROUNDING: Partial<Record<StorageFormat, (value: number) => number>> = {
  rgba8unorm: normalised(0, 255),
  rgba8snorm: normalised(-1, 127),
  rgba16float: roundToHalf,
};

/** What a format keeps of each channel. The compiler has already saturated integers. */
function keptBy(format: StorageFormat): (value: number, channel: number) => number {
  const round = ROUNDING[format] ?? ((value: number) => value);
  return (value, channel) => (channel < STORAGE_FORMATS[format].channels ? round(value) : Number(channel === 3));
}

const clamp = (index: number, count: number): number => (index > 0 ? Math.min(index, count - 1) : 0);

const VIEWS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array, bool: Uint32Array };

export type Cells = InstanceType<(typeof VIEWS)[keyof typeof VIEWS]> | Float64Array;

export interface BoundImage extends Required<Omit<StorageImage, 'data'>> {
  read(x: number, y: number, layer: number): number[];
  write(x: number, y: number, layer: number, color: readonly number[]): void;
}

function given<T>(record: Readonly<Record<string, T>> | undefined, kind: string, name: string): T {
  if (record && Object.hasOwn(record, name)) return record[name]!;
  throw new EvaluationError(`The shader needs the storage ${kind} ${name}.`);
}

/** SPIR-V does not say how long an element is, so this checks the given buffers against their declarations. */
export function checkBuffers(declared: readonly StorageBuffer[], bindings: StorageBindings): void {
  const storage = new Storage(bindings);
  for (const buffer of declared) if (Object.hasOwn(bindings.storageBuffers ?? {}, buffer.name)) storage.cells(buffer);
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

  private view({ name, type, element = type.element }: StorageBuffer): Cells {
    const { buffer, byteOffset, byteLength } = given(this.bindings.storageBuffers, 'buffer', name);
    const least = 4 * (type.length === UNSIZED ? wordStrideOf(arrayType(element, 1)) : componentCount(type));
    if (byteLength < least || byteOffset % 4 !== 0)
      throw new EvaluationError(
        `The storage buffer ${name} needs ${least} bytes, on a multiple of four, but has ${byteLength}.`,
      );
    return new VIEWS[scalarOf(type.element)](buffer as ArrayBuffer, byteOffset, byteLength >> 2);
  }

  image({ name, format }: StorageTexture): BoundImage {
    const { width, height, layers = 1, data } = given(this.bindings.storageTextures, 'texture', name);
    const View = VIEWS[STORAGE_FORMATS[format].scalar];
    if (!(data instanceof View) || data.length !== 4 * width * height * layers)
      throw new EvaluationError(
        `The storage texture ${name} needs ${View === Int32Array ? 'an' : 'a'} ${View.name} of ${4 * width * height * layers} numbers.`,
      );
    const round = keptBy(format);
    const write: BoundImage['write'] = (x, y, layer, color) => {
      if (x < 0 || y < 0 || layer < 0 || x >= width || y >= height || layer >= layers) return;
      data.set(color.map(round), 4 * ((layer * height + y) * width + x));
    };
    const read: BoundImage['read'] = (x, y, layer) => {
      const start = 4 * ((clamp(layer, layers) * height + clamp(y, height)) * width + clamp(x, width));
      return [...data.subarray(start, start + 4)].map(round);
    };
    return { width, height, layers, read, write };
  }
}
