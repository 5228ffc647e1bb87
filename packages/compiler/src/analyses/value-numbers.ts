import {
  componentsKey,
  isStructured,
  typeKey,
  variablesStoredIn,
  VOID,
  type Block,
  type BuiltinName,
  type Instruction,
  type Texture,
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

const analysed = new WeakMap<Block, ValueNumbers>();

export function numberValues(body: Block): ValueNumbers {
  let numbers = analysed.get(body);
  if (!numbers) analysed.set(body, (numbers = new ValueNumbers(body)));
  return numbers;
}

/**
 * Gives two values the same number when they are the same computation on the same operands, wherever they stand.
 * So a sample inside a branch can be recognised as equal to one after it.
 */
export class ValueNumbers {
  private readonly numbers = new Map<unknown, number>();
  /** A local gets a new version at each point where it may have changed, and loads are equal within a version. */
  private readonly versions = new Map<Variable, number>();
  private count = 0;
  /** Whether any two instructions are equal. */
  hasRepeats = false;

  constructor(body: Block) {
    this.visit(body);
  }

  of(value: Value): number {
    let number = this.numbers.get(value);
    if (number === undefined) {
      number = value.op === 'constant' ? this.intern(`${typeKey(value.type)}=${componentsKey(value)}`) : this.count++;
      this.numbers.set(value, number);
    }
    return number;
  }

  private intern(key: unknown): number {
    let number = this.numbers.get(key);
    if (number === undefined) this.numbers.set(key, (number = this.count++));
    return number;
  }

  private visit(block: Block): void {
    for (const instruction of block) {
      if (instruction.op === 'store') this.versions.set(instruction.variable, this.count++);
      else if (isStructured(instruction)) this.visitStructured(instruction, instruction.blocks);
      else if (instruction.type !== VOID) {
        const key = this.operation(instruction) + this.operands(instruction);
        this.hasRepeats ||= this.numbers.has(key);
        this.numbers.set(instruction, this.intern(key));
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

  private operation(instruction: Instruction): string {
    switch (instruction.op) {
      case 'apply':
        return instruction.relaxed ? `half ${instruction.builtin}` : instruction.builtin;
      case 'extract':
        return `.${instruction.index}`;
      case 'swizzle':
        return `.${instruction.components.join('')}`;
      case 'load':
        return `@${this.intern(instruction.variable)}v${this.versions.get(instruction.variable)}`;
      case 'call':
        return `call${this.intern(instruction.callee)}`;
      case 'texture':
        return `${instruction.mode}${this.textureNumber(instruction.texture)}+${instruction.offset}`;
      default:
        return instruction.op + typeKey(instruction.type);
    }
  }

  /** The host binds textures by name, so two declarations of one name are one texture. They are known to agree. */
  private textureNumber({ name }: Texture): number {
    return this.intern(`texture ${name}`);
  }

  private operands(instruction: Instruction): string {
    const { operands } = instruction;
    if (instruction.op === 'apply' && COMMUTATIVE.has(instruction.builtin)) {
      const [a, b] = [this.of(operands[0]!), this.of(operands[1]!)];
      return a < b ? ` ${a} ${b}` : ` ${b} ${a}`;
    }
    let key = '';
    for (const operand of operands) key += ` ${this.of(operand)}`;
    return key;
  }
}
