import type { BlockBinding, BlockMember, ValueLayout } from './manifest.js';
import type { Uniforms } from './parameter-values.js';
import { isList, ValuePath } from './value-path.js';

/** A member's type, as far as writing to it goes. */
export type Shape = Numbers | { readonly element: Shape; readonly length: number; readonly stride: number } | Struct;

/** A scalar, a vector or a matrix. */
interface Numbers {
  /** Of an integer: its least value, from which there are 2³². */
  readonly lowest: number | undefined;
  readonly rows: number;
  readonly count: number;
  readonly columnWords: number;
}

interface Struct {
  readonly members: readonly (BlockMember & { readonly shape: Shape })[];
}

const structOf = (members: readonly BlockMember[]): Struct => ({
  members: members.map((member) => ({ ...member, shape: shapeOf(member.type, member) })),
});

export function shapeOf(type: string, member: ValueLayout): Shape {
  const [, element, length] = /^array<(.+), (\d+)>$/.exec(type) ?? [];
  if (element)
    return { element: shapeOf(element, member.element ?? member), length: Number(length), stride: member.stride! };
  if (member.members) return structOf(member.members);
  const [, columns = 1, rows = 1] = /^(?:mat(\d)x|vec)(\d)/.exec(type) ?? [];
  return {
    lowest: type.includes('i32') ? -(2 ** 31) : type.includes('u32') ? 0 : undefined,
    rows: Number(rows),
    count: Number(columns) * Number(rows),
    columnWords: (member.matrixStride ?? 16) / 4,
  };
}

type BlockLayout = Pick<BlockBinding, 'name' | 'byteLength' | 'members'>;

export const signatureOf = ({ byteLength, members }: BlockLayout): string => JSON.stringify([byteLength, members]);

/** A uniform block that the host fills, such as the default engine's `Frame`. It starts as zeros. */
export class HostBlock<Values extends object = object> implements Uniforms {
  #binding: BlockLayout;
  version = 0;
  bytes!: ArrayBuffer;
  /** Equal for blocks that can stand for each other. @internal */
  signature!: string;
  #struct!: Struct;
  /** The words of each member that it has ever had, by its name and type. A later layout may have one again. */
  readonly #words = new Map<string, Int32Array>();
  #floats!: Float32Array;
  #integers!: Int32Array;
  readonly #path: ValuePath;

  constructor(binding: BlockLayout) {
    this.#binding = binding;
    this.#path = new ValuePath('member', binding.name);
    this.adopt(binding);
  }

  /**
   * What is left out stays as it is. A matrix goes column by column, and an array of vectors or matrices may be one flat
   * list of numbers.
   */
  set(values: Values): void {
    this.#path.clear();
    this.#write(this.#struct, values, 0);
  }

  /** A block with the same values, and a buffer of its own. */
  clone(): HostBlock<Values> {
    const copy = new HostBlock<Values>(this.#binding);
    copy.#integers.set(this.#integers);
    return copy;
  }

  /** Takes the layout of another tier or build. A member has the values that it last had with that type. @internal */
  adopt(binding: BlockLayout): void {
    const { byteLength, members } = binding;
    const signature = signatureOf(binding);
    if (signature === this.signature) return;
    this.#binding = binding;
    this.signature = signature;
    this.#struct = structOf(members);
    this.bytes = new ArrayBuffer(byteLength);
    this.#floats = new Float32Array(this.bytes);
    this.#integers = new Int32Array(this.bytes);
    this.version++;
    members.forEach(({ offset, ...member }, index) => {
      const key = JSON.stringify(member);
      const words = this.#integers.subarray(offset / 4, (members[index + 1]?.offset ?? byteLength) / 4);
      words.set(this.#words.get(key)?.subarray(0, words.length) ?? []);
      this.#words.set(key, words);
    });
  }

  #write(shape: Shape, value: unknown, word: number): void {
    if (value === undefined) return;
    if ('members' in shape) return this.#writeStruct(shape, value, word);
    if ('rows' in shape) {
      if (shape.count === 1) return this.#writeNumber(shape, value, word);
      if (!isList(value) || value.length !== shape.count) this.#path.refuse(`${shape.count} numbers`, value);
      return this.#writeNumbers(shape, value, 0, word);
    }
    const { element, length, stride } = shape;
    if (!isList(value)) this.#path.refuse('a list', value);
    const flat = 'rows' in element && typeof value[0] === 'number' ? element : undefined;
    const count = value.length / (flat?.count ?? 1);
    if (count > length || count % 1 !== 0) this.#path.refuse(`a list of at most ${length} whole elements`, count);
    for (let index = 0; index < count; index++) {
      const item = this.#path.enter(value, index);
      if (flat) this.#writeNumbers(flat, value, index * flat.count, word + (index * stride) / 4);
      else this.#write(element, item, word + (index * stride) / 4);
      this.#path.leave();
    }
  }

  #writeStruct({ members }: Struct, value: unknown, word: number): void {
    this.#path.checkKeys(value, members);
    for (const { name, shape, offset } of members) {
      this.#write(shape, this.#path.enter(value, name), word + offset / 4);
      this.#path.leave();
    }
  }

  #writeNumbers(shape: Numbers, values: ArrayLike<unknown>, first: number, word: number): void {
    const { rows, count, columnWords } = shape;
    for (let index = 0; index < count; index++)
      this.#writeNumber(shape, values[first + index], word + Math.floor(index / rows) * columnWords + (index % rows));
  }

  #writeNumber({ lowest }: Numbers, value: unknown, word: number): void {
    if (typeof value !== 'number') this.#path.refuse('made of numbers', value);
    if (lowest !== undefined && value !== (lowest < 0 ? value | 0 : value >>> 0))
      this.#path.refuse(`made of whole numbers from ${lowest} to ${lowest + 2 ** 32 - 1}`, value);
    const before = this.#integers[word];
    (lowest === undefined ? this.#floats : this.#integers)[word] = value;
    if (this.#integers[word] !== before) this.version++;
  }
}
