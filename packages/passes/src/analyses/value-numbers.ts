import {
  appendBits,
  InstructionMap,
  isSample,
  isStructured,
  Numbering,
  readsChangingMemory,
  TupleMap,
  variablesStoredIn,
  VOID,
  type Block,
  type BuiltinName,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';

export const COMMUTATIVE = new Set<BuiltinName>([
  'add',
  'mul',
  'eq',
  'ne',
  'and',
  'or',
  'bitAnd',
  'bitOr',
  'bitXor',
  'min',
  'max',
  'dot',
]);

const NEVER_STORED = -1;

/**
 * Global value numbering: two values get the same number when they are the same operation on the same operands,
 * anywhere in the body. So a sample inside a branch can be recognised as equal to one after the branch.
 */
export class ValueNumbers {
  private readonly numbers = new InstructionMap<number>();
  private readonly byStructure = new TupleMap<number>();
  /** Numbers for operations, types and resources. */
  private readonly symbols = new Numbering();
  /** A local gets a new version at each point where it may have changed, and loads are equal within a version. */
  private readonly versions = new Map<Variable, number>();
  /** Every number is below this. */
  count = 0;
  /** Whether any two instructions are equal. */
  hasRepeats = false;
  hasRepeatedSamples = false;

  constructor(body: Block) {
    this.visit(body);
  }

  of(value: Value): number {
    return this.numbers.get(value) ?? this.intern(this.keyOfLeaf(value));
  }

  private intern(key: readonly number[]): number {
    const number = this.byStructure.intern(key, this.count);
    if (number === this.count) this.count++;
    return number;
  }

  private visit(block: Block): void {
    for (const instruction of block) {
      if (instruction.op === 'store') this.versions.set(instruction.variable, this.count++);
      else if (isStructured(instruction)) this.visitStructured(instruction, instruction.blocks);
      else if (instruction.type !== VOID) this.visitValue(instruction);
    }
  }

  private visitValue(instruction: Instruction): void {
    const key = this.keyOf(instruction);
    const fresh = this.count;
    const number = this.intern(key);
    this.numbers.set(instruction, number);
    if (number === fresh) return;
    this.hasRepeats = true;
    this.hasRepeatedSamples ||= isSample(instruction);
  }

  private visitStructured(instruction: Instruction, blocks: readonly Block[]): void {
    const changing = [...variablesStoredIn(instruction)];
    const onEntry = changing.map((variable) =>
      instruction.op === 'loop' ? this.count++ : (this.versions.get(variable) ?? NEVER_STORED),
    );
    for (const block of blocks) {
      changing.forEach((variable, index) => this.versions.set(variable, onEntry[index]!));
      this.visit(block);
    }
    for (const variable of changing) this.versions.set(variable, this.count++);
  }

  private keyOfLeaf(value: Value): number[] {
    return value.op === 'constant'
      ? appendBits([this.symbols.of(value.type)], value.components)
      : [this.symbols.of(value)];
  }

  /** The key is the operation, followed by the numbers of its operands. */
  private keyOf(instruction: Instruction): number[] {
    const { operands } = instruction;
    const key = Array<number>(2 + operands.length);
    key[0] = this.operationOf(instruction);
    key[1] = this.detailOf(instruction);
    for (let index = 0; index < operands.length; index++) key[2 + index] = this.of(operands[index]!);
    const swaps =
      operands.length === 2 && key[2]! > key[3]! && instruction.op === 'apply' && COMMUTATIVE.has(instruction.builtin);
    return swaps ? [key[0], key[1], key[3]!, key[2]!] : key;
  }

  private operationOf(instruction: Instruction): number {
    if (instruction.op === 'apply') return this.symbols.of(instruction.builtin);
    return this.symbols.of(instruction.op === 'load' ? instruction.variable : instruction.op);
  }

  private detailOf(instruction: Instruction): number {
    switch (instruction.op) {
      case 'apply':
        return (instruction.relaxed ? 1 : 0) + (instruction.precise ? 2 : 0);
      case 'extract':
        return instruction.index;
      case 'swizzle':
        return instruction.components.reduce((digits, component) => 4 * digits + component, 1);
      case 'load':
        return this.versions.get(instruction.variable) ?? NEVER_STORED;
      case 'read':
      case 'atomic':
        return readsChangingMemory(instruction) ? this.count++ : this.symbols.of(instruction.memory.name);
      case 'extent':
        return this.symbols.of(instruction.memory.name);
      case 'call':
        return this.symbols.of(instruction.callee);
      case 'texture':
        // The host binds textures by name, so two declarations of one name are one texture. They are known to agree.
        return this.symbols.of(
          `${instruction.mode} ${instruction.offset} ${instruction.sampler?.name} ${instruction.texture.name}`,
        );
      default:
        return this.symbols.of(instruction.type);
    }
  }
}
