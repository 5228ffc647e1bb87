import type { Instruction, Origin, SpirvModule } from '@mordant/ir';
import { HEADER_WORDS, MAGIC, Op } from '../grammar.js';

/** The SPIR-V is corrupt or, if `feature` is set, uses something that the IR does not have. */
export class SpirvError extends Error {
  override readonly name = 'SpirvError';

  constructor(
    message: string,
    readonly feature?: string,
    /** What to blame, if that is not the instruction that was being read. */
    readonly culprit?: Pick<Instruction, 'origins'>,
  ) {
    super(message);
  }
}

export function refuse(problem: string): never {
  throw new SpirvError(`Cannot read this SPIR-V: ${problem}.`);
}

export function unsupported(feature: string, culprit?: SpirvError['culprit']): never {
  throw new SpirvError(`This shader uses ${feature}, which Mordant cannot translate.`, feature, culprit);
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

export interface RawFunction {
  readonly id: number;
  /** The id of its result's type. */
  readonly result: number;
  readonly parameters: { readonly type: number; readonly id: number }[];
  /** The function's instructions, from its first label on. */
  readonly code: RawInstruction[];
}

/** `head` is all that stands outside functions. */
export function splitFunctions(instructions: readonly RawInstruction[]): {
  head: RawInstruction[];
  functions: RawFunction[];
} {
  const [head, functions]: [RawInstruction[], RawFunction[]] = [[], []];
  let open: RawFunction | undefined;
  for (const instruction of instructions) {
    const { opcode, operands } = instruction;
    if (opcode === Op.Function)
      functions.push((open = { result: operands[0] ?? 0, id: operands[1] ?? 0, parameters: [], code: [] }));
    else if (opcode === Op.FunctionParameter) open?.parameters.push({ type: operands[0] ?? 0, id: operands[1] ?? 0 });
    else if (opcode === Op.FunctionEnd) open = undefined;
    else (open?.code ?? head).push(instruction);
  }
  return open ? refuse('it ends in the middle of a function') : { head, functions };
}

/** What each id of one kind stands for. */
export class IdTable<T> {
  private readonly entries: (T | undefined)[] = [];

  /** `faults` says why an id could not be declared. That matters only if something uses it. */
  constructor(
    private readonly kind: string,
    private readonly faults?: ReadonlyMap<number | undefined, SpirvError>,
  ) {}

  set(id: number | undefined, entry: T): void {
    this.entries[id ?? refuse('an instruction has too few operands')] = entry;
  }

  find(id: number | undefined): T | undefined {
    return this.entries[id ?? 0];
  }

  get(id: number | undefined): T {
    return this.find(id) ?? this.fail(id);
  }

  private fail(id: number | undefined): never {
    const fault = this.faults?.get(id);
    if (fault) throw fault;
    return refuse(`%${id} is not ${this.kind}`);
  }
}

/** The key under which a table of spellings holds a value. */
export const keyOf = <Key extends string, T>(
  table: Readonly<Record<Key, T>>,
  matches: (entry: T) => boolean,
): Key | undefined => (Object.keys(table) as Key[]).find((key) => matches(table[key]));
