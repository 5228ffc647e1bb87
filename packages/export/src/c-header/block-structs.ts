/** C structs with the std140 layout of the blocks that a host fills. The host's own compiler checks every offset. */

import { passesAndKernelsOf, type BlockMember, type ShaderManifest } from '@mordant/format';
import { append, roundUp } from '@mordant/ir';
import { Names } from '@mordant/targets';
import { cString } from './literals.js';
import { isReservedInC } from './reserved.js';
import { parseArrayType, parseValueType } from './value-types.js';

/** The one name under a header's prefix that is not a struct's. */
export const BUNDLE_FUNCTION = 'bundle';

const SCALAR_TYPES = { f32: 'float', i32: 'int32_t', u32: 'uint32_t' };

/** In std140, a column or an element of an array has room for this many scalars. */
const PADDED_ROWS = 4;

interface Struct {
  readonly name: string;
  readonly members: readonly BlockMember[];
  /** The first shader that has it. */
  readonly shader: string;
}

/** A member, as C declares it. */
interface Field {
  readonly type: string;
  readonly lengths: readonly number[];
  readonly size: number;
}

const elementOf = ({ type, stride }: BlockMember): string =>
  stride === undefined ? type : parseArrayType(type).element;

function areAlike(first: readonly BlockMember[] = [], second: readonly BlockMember[] = []): boolean {
  const isAlike = ({ name, type, offset, members }: BlockMember, other: BlockMember): boolean =>
    name === other.name && type === other.type && offset === other.offset && areAlike(members, other.members);
  return first.length === second.length && first.every((member, index) => isAlike(member, second[index]!));
}

/** The distinct structs of a bundle. Two shaders may give one name to different ones. */
class Structs {
  /** Each struct comes after those that it contains. */
  readonly all: Struct[] = [];
  private readonly byName = new Map<string, Struct[]>();

  add(name: string, members: readonly BlockMember[], shader: string): void {
    if (this.find(name, members)) return;
    for (const member of members) if (member.members) this.add(elementOf(member), member.members, shader);
    const struct = { name, members, shader };
    this.all.push(struct);
    append(this.byName, name, struct);
  }

  find(name: string, members: readonly BlockMember[]): Struct | undefined {
    return this.byName.get(name)?.find((known) => areAlike(known.members, members));
  }

  /** None of those that share a name keeps it, or adding a shader could give a host's code another layout in silence. */
  wantedName({ name, shader }: Struct): string {
    return this.byName.get(name)!.length === 1 ? name : `${name}_${shader}`;
  }
}

class StructPrinter {
  private readonly names = new Names(isReservedInC);
  private readonly sizes = new Map<Struct, number>();

  constructor(private readonly structs: Structs) {
    this.names.claim(BUNDLE_FUNCTION);
    for (const struct of plainestFirst(structs.all)) this.names.of(struct, structs.wantedName(struct));
  }

  declare(struct: Struct): string {
    const type = this.typeName(struct);
    const names = this.names.separate();
    for (const member of plainestFirst(struct.members)) names.of(member, member.name);
    const [lines, checks]: [string[], string[]] = [[], []];
    let end = 0;
    const padTo = (offset: number): void => {
      if (offset > end) lines.push(`  uint32_t ${names.claim('padding')}[${(offset - end) / 4}];`);
      end = offset;
    };
    for (const member of struct.members) {
      const [name, field] = [names.of(member, member.name), this.fieldOf(member)];
      padTo(member.offset);
      end += field.size;
      const note = `${member.offset}: ${cString(member.type).slice(1, -1)}${name === member.name ? '' : ` ${cString(member.name)}`}`;
      lines.push(`  ${field.type} ${name}${field.lengths.map((length) => `[${length}]`).join('')}; /* ${note} */`);
      checks.push(`MORDANT_CHECK(offsetof(${type}, ${name}) == ${member.offset});`);
    }
    padTo(roundUp(end, 16));
    this.sizes.set(struct, end);
    checks.push(`MORDANT_CHECK(sizeof(${type}) == ${end});`);
    return [`/* ${cString(struct.name)} */`, `typedef struct ${type} {`, ...lines, `} ${type};`, ...checks].join('\n');
  }

  private typeName(struct: Struct): string {
    return `MORDANT_NAME(${this.names.of(struct, struct.name)})`;
  }

  private fieldOf(member: BlockMember): Field {
    const element = this.elementField(member);
    if (member.stride === undefined) return element;
    const { length } = parseArrayType(member.type);
    return { type: element.type, lengths: [length, ...element.lengths], size: length * member.stride };
  }

  private elementField(member: BlockMember): Field {
    if (member.members) {
      const struct = this.structs.find(elementOf(member), member.members)!;
      return { type: `struct ${this.typeName(struct)}`, lengths: [], size: this.sizes.get(struct)! };
    }
    const { scalar, columns, rows } = parseValueType(elementOf(member));
    const height = columns > 1 || member.stride !== undefined ? PADDED_ROWS : rows;
    const lengths = [columns, height].filter((length) => length > 1);
    return { type: SCALAR_TYPES[scalar], lengths, size: 4 * columns * height };
  }
}

/** A name that is already valid C should not be lost to another name that is only converted to it. */
function plainestFirst<T extends { readonly name: string }>(items: readonly T[]): T[] {
  const changes = ({ name }: T): number => Number(new Names(isReservedInC).claim(name) !== name);
  return items.toSorted((first, second) => changes(first) - changes(second));
}

export function declareHostBlocks(shaders: readonly ShaderManifest[]): string {
  const structs = new Structs();
  for (const shader of shaders) {
    for (const { blocks } of shader.variants.flatMap(passesAndKernelsOf))
      for (const { owner, name, members } of blocks) if (owner === 'host') structs.add(name, members, shader.name);
  }
  const printer = new StructPrinter(structs);
  return structs.all.map((struct) => `${printer.declare(struct)}\n\n`).join('');
}
