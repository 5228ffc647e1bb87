/** The elements of a storage buffer, between JavaScript's values and their bytes. */

import { HostBlock, shapeOf, type Shape } from './host-block.js';
import type { ValueLayout } from './manifest.js';

/** The most bytes that are kept between two writes. A larger write is most likely the first fill. */
const KEPT_BYTES = 1_048_576;

export class ElementCodec {
  readonly #name: string;
  readonly #element: ValueLayout;
  readonly #shape: Shape;
  readonly #stride: number;
  /** The list of elements is the one member of a block, which checks and writes it. */
  #kept: { readonly block: HostBlock; readonly words: Int32Array } | undefined;
  readonly #values: Record<string, unknown> = Object.create(null);

  constructor(name: string, element: ValueLayout, stride: number) {
    this.#name = name;
    this.#element = element;
    this.#shape = shapeOf(element.type, element);
    this.#stride = stride;
  }

  /** Vectors and matrices may come as one flat list of numbers. */
  countOf(elements: ArrayLike<unknown>): number {
    const shape = this.#shape;
    const isFlat = 'rows' in shape && typeof elements[0] === 'number';
    return isFlat ? Math.ceil(elements.length / shape.count) : elements.length;
  }

  /** The result starts with the elements, and holds until the next call. What they leave out is zero. */
  encode(elements: ArrayLike<unknown>): ArrayBuffer {
    const byteLength = this.countOf(elements) * this.#stride;
    let scratch = this.#kept;
    if (!scratch || scratch.words.byteLength < byteLength) scratch = this.#scratchOf(byteLength);
    if (byteLength <= KEPT_BYTES) this.#kept = scratch;
    scratch.words.fill(0, 0, byteLength / 4);
    this.#values[this.#name] = elements;
    scratch.block.set(this.#values);
    this.#values[this.#name] = undefined;
    return scratch.block.bytes;
  }

  decode(bytes: ArrayBuffer): unknown[] {
    const view = new DataView(bytes);
    const length = Math.floor(bytes.byteLength / this.#stride);
    return Array.from({ length }, (_, index) => read(view, this.#shape, index * this.#stride));
  }

  #scratchOf(byteLength: number): { block: HostBlock; words: Int32Array } {
    const [element, stride] = [this.#element, this.#stride];
    const list = {
      name: this.#name,
      type: `array<${element.type}, ${byteLength / stride}>`,
      offset: 0,
      stride,
      element,
    };
    const block = new HostBlock({ name: '', byteLength, members: [list] });
    return { block, words: new Int32Array(block.bytes) };
  }
}

function read(view: DataView, shape: Shape, offset: number): unknown {
  if ('members' in shape)
    return Object.fromEntries(
      shape.members.map((member) => [member.name, read(view, member.shape, offset + member.offset)]),
    );
  if ('element' in shape)
    return Array.from({ length: shape.length }, (_, index) => read(view, shape.element, offset + index * shape.stride));
  const { lowest, rows, count, columnWords } = shape;
  const getter = lowest === undefined ? 'getFloat32' : lowest < 0 ? 'getInt32' : 'getUint32';
  const numberAt = (index: number): number =>
    view[getter](offset + 4 * (Math.floor(index / rows) * columnWords + (index % rows)), true);
  return count === 1 ? numberAt(0) : Array.from({ length: count }, (_, index) => numberAt(index));
}
