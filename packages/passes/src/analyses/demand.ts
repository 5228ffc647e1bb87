import {
  BUILTINS,
  componentCount,
  InstructionMap,
  instructionsOf,
  isInstruction,
  storedValue,
  type Block,
  type Instruction,
  type Load,
  type Parameter,
  type Store,
  type Value,
  type Variable,
} from '@mordant/ir';

export const allComponents = ({ type }: { readonly type: Value['type'] }): number =>
  type.kind === 'vector' ? (1 << type.size) - 1 : 1;

/** An out-of-range index may mean any component, so that its store survives until the checks report it. */
function componentsAt(index: Value | undefined, variable: Variable): number {
  const position = index?.op === 'constant' ? index.components[0]! : -1;
  return position >= 0 && position < componentCount(variable.type) ? 1 << position : allComponents(variable);
}

/** Demanded-components analysis: a bit mask of the components of each vector or local that can affect an output. */
export class Demand {
  private readonly masks = new InstructionMap<number>();
  /** The masks of locals and parameters, whose values come from elsewhere. */
  private readonly heldMasks = new Map<Parameter | Variable, number>();
  private learnt = false;

  constructor(body: Block) {
    const instructions = instructionsOf(body);
    // A loop carries a local back to stores that the walk has already passed.
    do {
      this.learnt = false;
      const stored = new Set<Variable>();
      for (let position = instructions.length - 1; position >= 0; position--)
        this.visit(instructions[position]!, stored);
    } while (this.learnt);
  }

  /** Nothing is tracked for a constant. */
  of(value: Value): number {
    return (value.op === 'parameter' ? this.heldMasks.get(value) : this.masks.get(value)) ?? 0;
  }

  isPartial(instruction: Instruction): boolean {
    return instruction.type.kind === 'vector' && this.of(instruction) !== allComponents(instruction);
  }

  private add(value: Value, mask: number): void {
    if (mask === 0) return;
    if (isInstruction(value)) this.masks.set(value, this.of(value) | mask);
    else if (value.op === 'parameter') this.heldMasks.set(value, this.of(value) | mask);
  }

  private visit(instruction: Instruction, stored: Set<Variable>): void {
    const own = this.of(instruction);
    const { operands } = instruction;
    if ((instruction.op === 'load' || instruction.op === 'store') && isLocalVector(instruction.variable))
      return this.visitAccess(instruction, stored);
    if (instruction.op === 'extract' && operands[0]!.type.kind === 'vector')
      return this.add(operands[0]!, own << instruction.index);
    if (instruction.op === 'swizzle')
      return instruction.components.forEach((component, position) =>
        this.add(operands[0]!, ((own >> position) & 1) << component),
      );
    const hasParts = instruction.op === 'construct' && instruction.type.kind === 'vector';
    const followsOwn = hasParts || (instruction.op === 'apply' && BUILTINS[instruction.builtin].scalars !== undefined);
    let shift = 0;
    for (const operand of operands) {
      this.add(operand, followsOwn ? (own >> shift) & allComponents(operand) : allComponents(operand));
      if (hasParts) shift += componentCount(operand.type);
    }
  }

  private visitAccess(access: Load | Store, stored: Set<Variable>): void {
    const { variable, operands } = access;
    const index = operands.length > Number(access.op === 'store') ? operands[0] : undefined;
    const touched = componentsAt(index, variable);
    const held = this.heldMasks.get(variable) ?? 0;
    if (index) this.add(index, 1);
    if (access.op === 'store') {
      stored.add(variable);
      return this.add(storedValue(access), index ? Number((held & touched) !== 0) : held);
    }
    const wanted = index ? this.of(access) * touched : this.of(access);
    this.learnt ||= stored.has(variable) && (wanted & ~held) !== 0;
    this.heldMasks.set(variable, held | wanted);
  }
}

const isLocalVector = ({ space, type }: Variable): boolean => space === 'local' && type.kind === 'vector';
