import type { Origin } from '@mordant/ir';
import type { SpirvModule } from '../binary.js';
import { HEADER_WORDS, MAGIC, Op } from '../grammar.js';

/** The words are corrupt, or use something that the reader does not support. */
export class SpirvError extends Error {
  override readonly name = 'SpirvError';
}

export function refuse(problem: string): never {
  throw new SpirvError(`Cannot read this SPIR-V: ${problem}.`);
}

export interface RawInstruction {
  readonly opcode: number;
  readonly operands: readonly number[];
  readonly origins: readonly Origin[];
}

export function splitInstructions({ words, origins }: SpirvModule): RawInstruction[] {
  if (words.length < HEADER_WORDS || words[0] !== MAGIC) refuse('it does not start with a SPIR-V header');
  const instructions: RawInstruction[] = [];
  let current: readonly Origin[] = [];
  for (let offset = HEADER_WORDS; offset < words.length;) {
    const end = offset + (words[offset]! >>> 16);
    if (end === offset || end > words.length) refuse(`the instruction at word ${offset} is cut short`);
    const opcode = words[offset]! & 0xffff;
    const operands = Array<number>(end - offset - 1);
    for (let index = 0; index < operands.length; index++) {
      const word = words[offset + 1 + index]!;
      // A constant's bits are kept signed, since one large number would turn every list of operands into doubles.
      operands[index] = opcode === Op.Constant ? word | 0 : word;
    }
    current = origins.get(offset) ?? current;
    instructions.push({ opcode, operands, origins: current });
    offset = end;
  }
  return instructions;
}

/** What each id of one kind stands for. */
export class IdTable<T> {
  private readonly entries: (T | undefined)[] = [];

  constructor(private readonly kind: string) {}

  set(id: number | undefined, entry: T): void {
    this.entries[id ?? refuse('an instruction has too few operands')] = entry;
  }

  find(id: number | undefined): T | undefined {
    return this.entries[id ?? 0];
  }

  get(id: number | undefined): T {
    return this.find(id) ?? refuse(`%${id} is not ${this.kind}`);
  }
}

/** The key under which a table of spellings holds a value. */
export function keyOf<Key extends string, T>(
  table: Readonly<Record<Key, T>>,
  matches: (entry: T) => boolean,
  kind: string,
): Key {
  return (Object.keys(table) as Key[]).find((key) => matches(table[key])) ?? refuse(`it has an unsupported ${kind}`);
}
