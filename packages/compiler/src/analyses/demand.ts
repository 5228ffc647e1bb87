import {
  BUILTINS,
  componentCount,
  storedValue,
  walk,
  type Block,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';

export const allComponents = ({ type }: { readonly type: Value['type'] }): number =>
  type.kind === 'vector' ? (1 << type.size) - 1 : 1;

/** An index that is out of range counts as any, so that its store lives until the checks report it. */
function componentsAt(index: Value | undefined, variable: Variable): number {
  const position = index?.op === 'constant' ? index.components[0]! : -1;
  return position >= 0 && position < componentCount(variable.type) ? 1 << position : allComponents(variable);
}

/** Which components of each vector, and of each local that holds one, can affect anything. One bit stands for each. */
export class Demand {
  private readonly masks = new Map<Value | Variable, number>();
  private learnt = false;

  constructor(body: Block) {
    const instructions: Instruction[] = [];
    walk(body, (instruction) => instructions.push(instruction));
    // A loop carries a local back to stores that the walk has already passed.
    do {
      this.learnt = false;
      const stored = new Set<Variable>();
      for (let position = instructions.length - 1; position >= 0; position--)
        this.visit(instructions[position]!, stored);
    } while (this.learnt);
  }

  of(subject: Value | Variable): number {
    return this.masks.get(subject) ?? 0;
  }

  isPartial(subject: Value | Variable): boolean {
    return subject.type.kind === 'vector' && this.of(subject) !== allComponents(subject);
  }

  private add(subject: Value | Variable, mask: number): void {
    if (mask !== 0) this.masks.set(subject, this.of(subject) | mask);
  }

  private visit(instruction: Instruction, stored: Set<Variable>): void {
    const own = this.of(instruction);
    const [first] = instruction.operands as readonly [Value];
    if (
      (instruction.op === 'load' || instruction.op === 'store') &&
      instruction.variable.space === 'local' &&
      instruction.variable.type.kind === 'vector'
    ) {
      const { variable, operands } = instruction;
      const index = operands.length > Number(instruction.op === 'store') ? first : undefined;
      const touched = componentsAt(index, variable);
      if (index) this.add(index, 1);
      if (instruction.op === 'store') {
        stored.add(variable);
        return this.add(
          storedValue(instruction),
          index ? Number((this.of(variable) & touched) !== 0) : this.of(variable),
        );
      }
      const wanted = index ? own * touched : own;
      this.learnt ||= stored.has(variable) && (wanted & ~this.of(variable)) !== 0;
      return this.add(variable, wanted);
    }
    if (instruction.op === 'extract' && first.type.kind === 'vector') return this.add(first, own << instruction.index);
    if (instruction.op === 'swizzle')
      return instruction.components.forEach((component, position) =>
        this.add(first, ((own >> position) & 1) << component),
      );
    let shift = 0;
    for (const operand of instruction.operands) {
      const isPart = instruction.op === 'construct' && instruction.type.kind === 'vector';
      const followsOwn = isPart || (instruction.op === 'apply' && BUILTINS[instruction.builtin].scalars !== undefined);
      this.add(operand, followsOwn ? (own >> shift) & allComponents(operand) : allComponents(operand));
      if (isPart) shift += componentCount(operand.type);
    }
  }
}
