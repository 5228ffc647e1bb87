import type { BlockBinding, BlockMember, Uniforms } from '@mordant/format';

/** In words of four bytes. */
interface Place {
  readonly start: number;
  readonly stride: number;
  readonly isInteger: boolean;
  /** Each column of a `mat3` is padded to four words. */
  readonly isPadded: boolean;
}

/** A vector, colour or matrix of three.js. */
interface Components {
  toArray(array: number[]): unknown;
}

const components: number[] = [];
const LAYOUTS = new WeakMap<BlockBinding, string>();

/** Equal for blocks of one name and layout. */
export function layoutOf(binding: BlockBinding): string {
  if (!LAYOUTS.has(binding)) LAYOUTS.set(binding, JSON.stringify([binding.name, binding.members]));
  return LAYOUTS.get(binding)!;
}

/** One of the engine's blocks. Unlike a `HostBlock`, it takes three.js's own objects, a member at a time. */
export class EngineBlock implements Uniforms {
  version = 0;
  readonly bytes: ArrayBuffer;
  private readonly floats: Float32Array;
  private readonly integers: Int32Array;
  private readonly places = new Map<string, Place>();

  constructor({ byteLength, members }: BlockBinding) {
    this.bytes = new ArrayBuffer(byteLength);
    this.floats = new Float32Array(this.bytes);
    this.integers = new Int32Array(this.bytes);
    for (const member of members) {
      this.place(member.name, member, 0, 0);
      for (const field of member.members ?? [])
        this.place(`${member.name}.${field.name}`, field, member.offset, member.stride ?? 0);
    }
  }

  /** For a field of an array of structs, `path` is as in `lights.color`, and `index` picks the element. */
  set(path: string, value: number | boolean | Components, index = 0): void {
    const place = this.places.get(path);
    // The engine in a bundle that was built earlier has no use for members that came later.
    if (!place) return;
    const start = place.start + index * place.stride;
    if (typeof value !== 'object') return this.write(place.isInteger ? this.integers : this.floats, start, +value);
    components.length = 0;
    value.toArray(components);
    for (let part = 0; part < components.length; part++)
      this.write(this.floats, start + part + (place.isPadded ? Math.floor(part / 3) : 0), components[part]!);
  }

  private write(words: Float32Array | Int32Array, index: number, value: number): void {
    const before = words[index];
    words[index] = value;
    if (words[index] !== before) this.version++;
  }

  private place(path: string, { offset, type }: BlockMember, base: number, stride: number): void {
    this.places.set(path, {
      start: (base + offset) / 4,
      stride: stride / 4,
      isInteger: type === 'i32',
      isPadded: type.startsWith('mat3'),
    });
  }
}
