import {
  appendBits,
  InstructionMap,
  isSample,
  isStructured,
  Numbering,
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

const NEVER_STORED = -2;

/**
 * Gives two values the same number when they are the same computation on the same operands, wherever they stand.
 * So a sample inside a branch can be recognised as equal to one after it.
 */
export class ValueNumbers {
  private readonly numbers = new InstructionMap<number>();
  private readonly byStructure = new TupleMap<number>();
  /** Of operations, types and resources. */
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
    return this.byStructure.get(key) ?? this.byStructure.add(key, this.count++);
  }

  private visit(block: Block): void {
    for (const instruction of block) {
      if (instruction.op === 'store') this.versions.set(instruction.variable, this.count++);
      else if (isStructured(instruction)) this.visitStructured(instruction, instruction.blocks);
      else if (instruction.type !== VOID) {
        const key = this.keyOf(instruction);
        const earlier = this.byStructure.get(key);
        this.hasRepeats ||= earlier !== undefined;
        this.hasRepeatedSamples ||= earlier !== undefined && isSample(instruction);
        this.numbers.set(instruction, earlier ?? this.byStructure.add(key, this.count++));
      }
    }
  }

  private visitStructured(instruction: Instruction, blocks: readonly Block[]): void {
    const changing = [...variablesStoredIn(instruction)];
    const onEntry = changing.map((variable) =>
      instruction.op === 'loop' ? this.count++ : (this.versions.get(variable) ?? -1),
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

  private keyOf(instruction: Instruction): number[] {
    const { operands } = instruction;
    const key = this.operation(instruction);
    if (instruction.op === 'apply' && operands.length === 2 && COMMUTATIVE.has(instruction.builtin)) {
      const a = this.of(operands[0]!);
      const b = this.of(operands[1]!);
      key.push(Math.min(a, b), Math.max(a, b));
    } else for (const operand of operands) key.push(this.of(operand));
    return key;
  }

  private operation(instruction: Instruction): number[] {
    const { symbols } = this;
    switch (instruction.op) {
      case 'apply':
        return [symbols.of(instruction.builtin), instruction.relaxed ? 1 : 0];
      case 'extract':
        return [symbols.of('extract'), instruction.index];
      case 'swizzle':
        return [symbols.of('swizzle'), ...instruction.components];
      case 'load':
        return [symbols.of(instruction.variable), this.versions.get(instruction.variable) ?? NEVER_STORED];
      case 'call':
        return [symbols.of(instruction.callee)];
      case 'texture': {
        // The host binds textures by name, so two declarations of one name are one texture. They are known to agree.
        const { mode, texture, offset = [] } = instruction;
        return [symbols.of('texture'), symbols.of(mode), symbols.of(texture.name), ...offset];
      }
      default:
        return [symbols.of(instruction.op), symbols.of(instruction.type)];
    }
  }
}
