import { ElementCodec, type StorageBufferBinding } from '@mordant/format';
import { checkLimits } from '../drawing/limits.js';
import { BUFFER } from '../webgpu/flags.js';
import { isImage, type Declaration, type StorageUser } from './bindings.js';
import { NEEDS_TEXTURE, sizeFault } from './host-storage.js';
import { OwnedStorage, readBack, type StorageHome } from './owned-storage.js';

/** A list of elements. Numbers, vectors and matrices may also be one flat list, such as a `Float32Array`. */
export type Elements<Element> =
  readonly Element[] | ([Element] extends [number | ArrayLike<number>] ? ArrayLike<number> : never);

/** An element as it is read back: every member is there, and every list is an array. */
export type StoredElement<Element> = unknown extends Element
  ? unknown
  : [Element] extends [number]
    ? number
    : Extract<Element, readonly unknown[]> extends infer List
      ? [List] extends [never]
        ? Element extends ArrayLike<number>
          ? number[]
          : { -readonly [Name in keyof Element]-?: StoredElement<Exclude<Element[Name], undefined>> }
        : List extends readonly (infer Item)[]
          ? StoredElement<Item>[]
          : never
      : never;

/** The options of `createBuffer`. */
export interface WebGpuBufferOptions<Element> {
  /** The number of elements. Default: that of the declaration, or else of `initial`. */
  readonly length?: number;
  /** What it holds at first, after a lost device, and after a new build changes its type. Default: zeros. */
  readonly initial?: Elements<Element> | ((index: number) => Element);
}

/** A kernel's results can be a draw's counts, vertices or indices. */
const usage = (): number =>
  BUFFER.storage | BUFFER.copyFrom | BUFFER.copyTo | BUFFER.indirect | BUFFER.vertex | BUFFER.index;

const signatures = /* @__PURE__ */ new WeakMap<StorageBufferBinding, string>();

function signatureOf(declaration: StorageBufferBinding): string {
  if (!signatures.has(declaration))
    signatures.set(declaration, JSON.stringify([declaration.stride, declaration.element]));
  return signatures.get(declaration)!;
}

/** A foreign shader, or a bundle from 0.1.0, knows its buffers only as words. */
const isWords = ({ element }: StorageBufferBinding): boolean => !element || element.type === 'u32';
const strideOf = ({ stride = 4 }: StorageBufferBinding): number => stride;
const codecOf = (declared: StorageBufferBinding): ElementCodec =>
  new ElementCodec(declared.name, declared.element ?? { type: 'u32' }, strideOf(declared));

const largestFirst = (all: Declaration[]): StorageBufferBinding[] =>
  all.flatMap((each) => (isImage(each) ? [] : each)).toSorted((a, b) => (b.byteLength ?? 0) - (a.byteLength ?? 0));

const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** A storage buffer that was made for a shader's declaration, and is written and read as its elements. */
export class WebGpuBuffer<Element = unknown> extends OwnedStorage<StorageBufferBinding, GPUBuffer> {
  readonly #options: WebGpuBufferOptions<unknown>;
  #codec!: ElementCodec;
  #resource!: { readonly buffer: GPUBuffer };

  /** @internal */
  constructor(home: StorageHome, owner: StorageUser, name: string, options: WebGpuBufferOptions<Element>) {
    super(home, owner, name, 'storage buffer', largestFirst);
    this.#options = options as WebGpuBufferOptions<unknown>;
  }

  /** For the app's own commands. A new build or a lost device may replace it, so ask in each frame. */
  get buffer(): GPUBuffer {
    return this.memory;
  }

  /** The bytes from one element to the next. */
  get stride(): number {
    return strideOf(this.declared);
  }

  get length(): number {
    return this.memory.size / this.stride;
  }

  /**
   * Replaces whole elements, from the index `first` on; a member that is left out becomes zero. As every write to a
   * WebGPU queue, it comes before all the commands of the next submission.
   */
  write(elements: Elements<Element>, first = 0): void {
    const { memory, stride } = this;
    const count = this.#codec.countOf(elements);
    this.#checkRange(first, count);
    this.device.queue.writeBuffer(memory, first * stride, this.#codec.encode(elements), 0, count * stride);
  }

  /** The elements as they are after all that has been submitted. By default, all from `first` on. */
  async read(first = 0, count = this.length - first): Promise<StoredElement<Element>[]> {
    const { memory, stride } = this;
    const codec = this.#codec;
    this.#checkRange(first, count);
    const bytes = await readBack(this.device, count * stride, (encoder, into) =>
      encoder.copyBufferToBuffer(memory, first * stride, into, 0, into.size),
    );
    return codec.decode(bytes) as StoredElement<Element>[];
  }

  /** @internal */
  faultFor(declaration: Declaration, device: GPUDevice): string | undefined {
    if (isImage(declaration)) return NEEDS_TEXTURE;
    if (device !== this.device) return 'is on another device';
    const own = this.declared;
    if (signatureOf(own) === signatureOf(declaration) || isWords(own) || isWords(declaration))
      return sizeFault(declaration, this.memory.size);
    const [wanted, held] = [declaration.element!.type, own.element!.type];
    return `holds ${wanted}, but this buffer was made for ${wanted === held ? 'another ' : ''}${held}`;
  }

  /** @internal */
  resourceFor(): object {
    return this.#resource;
  }

  /** @internal */
  protected suits(memory: GPUBuffer, before: StorageBufferBinding, declared: StorageBufferBinding): boolean {
    return (
      signatureOf(before) === signatureOf(declared) && memory.size === this.#sizeFor(declared, this.#codec, memory)
    );
  }

  /** @internal */
  protected create(
    declared: StorageBufferBinding,
    old: GPUBuffer | undefined,
    before: StorageBufferBinding,
  ): GPUBuffer {
    const { device, name } = this;
    const codec = codecOf(declared);
    const size = this.#sizeFor(declared, codec, old);
    const bytes = this.#initialBytes(codec, size / strideOf(declared));
    const buffer = device.createBuffer({ size, usage: usage(), label: name });
    if (bytes) device.queue.writeBuffer(buffer, 0, bytes);
    // Only the length has changed, so the simulation can go on.
    if (old && signatureOf(before) === signatureOf(declared)) {
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(old, 0, buffer, 0, Math.min(old.size, size));
      device.queue.submit([encoder.finish()]);
    }
    this.#codec = codec;
    this.#resource = { buffer };
    return buffer;
  }

  /** A new build may declare more elements than the app asked for at first. */
  #sizeFor(declared: StorageBufferBinding, codec: ElementCodec, old: GPUBuffer | undefined): number {
    const { length: given, initial } = this.#options;
    const stride = strideOf(declared);
    const least = (declared.byteLength ?? stride) / stride;
    const listed = typeof initial === 'object' ? codec.countOf(initial) : undefined;
    const length = given ?? (declared.byteLength === null ? listed : least) ?? (old && old.size / stride);
    if (length === undefined)
      throw new Error(`The declaration of ${this.name} has no length, so \`createBuffer\` needs one.`);
    if (!old && !(isCount(length) && length >= least))
      throw new Error(`The length of ${this.name} must be a whole number, at least ${least}, but is ${length}.`);
    const size = Math.max(Math.floor(length), least) * stride;
    try {
      checkLimits(
        [
          ['maxStorageBufferBindingSize', size],
          ['maxBufferSize', size],
        ],
        (limit) => this.device.limits[limit],
      );
    } catch (cause) {
      throw new Error(`Cannot make ${this.name}. ${(cause as Error).message}`, { cause });
    }
    return size;
  }

  #initialBytes(codec: ElementCodec, length: number): ArrayBuffer | undefined {
    const { initial } = this.#options;
    if (typeof initial === 'function') return codec.encode(Array.from({ length }, (_, index) => initial(index)));
    if (initial) this.#checkRange(0, codec.countOf(initial), length);
    return initial && codec.encode(initial);
  }

  #checkRange(first: number, count: number, length = this.length): void {
    if (!isCount(first) || !isCount(count) || first + count > length)
      throw new Error(`${this.name} has ${length} elements, so there are not ${count} from index ${first} on.`);
  }
}
