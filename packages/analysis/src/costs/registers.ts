/** Register pressure: the most scalars that are live at once, with the instructions in their final order. */

import {
  componentCount,
  componentsOfPart,
  getOrInsert,
  InstructionMap,
  isReadOnly,
  isStructured,
  pathOf,
  scalarOf,
  times,
  typeAtPath,
  type Block,
  type Instruction,
  type Load,
  type Module,
  type Signature,
  type Value,
  type Variable,
} from '@mordant/ir';

/** The live range of one scalar, which holds a register from `first` until just before `last`. */
interface LiveRange {
  readonly first: number;
  last: number;
}

/** Undefined for a constant or a uniform, which an instruction reads from elsewhere. */
type Cells = readonly (LiveRange | undefined)[];

/** A pixel keeps its two barycentric coordinates, from which it interpolates varyings. */
const BARYCENTRICS = 2;

export function peakRegisters(module: Module): number {
  const peaks = new Map<Signature, number>();
  for (const { signature, body } of module.functions) peaks.set(signature, new LiveRangetimes(body, peaks).peak());
  return new LiveRangetimes(module.body, peaks).peak() + (module.stage === 'fragment' ? BARYCENTRICS : 0);
}

interface OpenLoop {
  readonly start: number;
  /** Values from before the loop that are read in it, and so stay live through all its iterations. */
  readonly carried: Set<LiveRange>;
}

class LiveRangetimes {
  private readonly lives: LiveRange[] = [];
  private readonly results = new InstructionMap<Cells>();
  private readonly held = new Map<Variable, Cells>();
  private readonly loops: OpenLoop[] = [];
  /** The registers that each call needs, on top of those that are live across it. */
  private readonly calls = new Map<number, number>();
  private now = 0;

  constructor(
    body: Block,
    private readonly peaks: ReadonlyMap<Signature, number>,
  ) {
    this.visit(body);
  }

  peak(): number {
    const changes = new Int32Array(this.now + 2);
    for (const { first, last } of this.lives) {
      changes[first]!++;
      changes[last]!--;
    }
    let [alive, most] = [0, 0];
    changes.forEach((change, time) => (most = Math.max(most, (alive += change) + (this.calls.get(time) ?? 0))));
    return most;
  }

  private visit(block: Block): void {
    for (const instruction of block) {
      this.now++;
      const parts = this.partsOf(instruction);
      if (parts) this.results.set(instruction, parts);
      else this.run(instruction);
    }
  }

  /** Extracting from a value, or constructing one, needs no new register. */
  private partsOf(instruction: Instruction): Cells | undefined {
    const whole = instruction.operands[0]!;
    switch (instruction.op) {
      case 'construct':
        return instruction.operands.flatMap((operand) => this.cellsOf(operand));
      case 'swizzle':
        return instruction.components.map((component) => this.cellsOf(whole)[component]);
      case 'extract':
        return componentsOfPart(whole.type, instruction.index, this.cellsOf(whole));
      case 'load':
        return instruction.operands.every(({ op }) => op === 'constant') && instruction.variable.space !== 'input'
          ? this.cellsAt(instruction)
          : undefined;
      default:
        return undefined;
    }
  }

  private run(instruction: Instruction): void {
    for (const operand of instruction.operands) this.read(this.cellsOf(operand));
    if (instruction.op === 'store')
      return this.read(instruction.variable.space === 'local' ? this.cellsIn(instruction.variable) : []);
    if (instruction.op === 'call') this.calls.set(this.now, this.peaks.get(instruction.callee)!);
    if (instruction.op === 'load' && !isReadOnly(instruction.variable)) this.read(this.cellsIn(instruction.variable));
    if (isStructured(instruction))
      return instruction.op === 'loop'
        ? this.loop(instruction.blocks[0]!)
        : instruction.blocks.forEach((arm) => this.visit(arm));
    this.results.set(instruction, this.isShared(instruction) ? [] : this.fresh(componentCount(instruction.type)));
  }

  /** Uniforms, and tests and indices that follow from them alone, are kept once for many invocations. */
  private isShared(instruction: Instruction): boolean {
    const isUniform =
      instruction.op === 'load' ? instruction.variable.space === 'uniform' : scalarOf(instruction.type) !== 'f32';
    return isUniform && instruction.operands.every((operand) => this.cellsOf(operand).every((cell) => !cell));
  }

  private loop(body: Block): void {
    const open: OpenLoop = { start: this.now, carried: new Set() };
    this.loops.push(open);
    this.visit(body);
    this.loops.pop();
    this.now++;
    this.read([...open.carried]);
  }

  private read(cells: Cells): void {
    const loop = this.loops.at(-1);
    for (const cell of cells) {
      if (!cell) continue;
      cell.last = this.now;
      if (loop && cell.first < loop.start) loop.carried.add(cell);
    }
  }

  private fresh(count: number): LiveRange[] {
    return times(count, () => {
      const life = { first: this.now, last: this.now };
      this.lives.push(life);
      return life;
    });
  }

  private cellsOf(value: Value): Cells {
    const known = this.results.get(value);
    return known?.length ? known : times(componentCount(value.type), () => undefined);
  }

  private cellsIn(variable: Variable): Cells {
    return getOrInsert(this.held, variable, () => this.fresh(componentCount(variable.type)));
  }

  private cellsAt(load: Load): Cells {
    if (isReadOnly(load.variable)) return [];
    let [cells, type] = [this.cellsIn(load.variable), load.variable.type];
    for (const index of pathOf(load)) {
      cells = componentsOfPart(type, index.op === 'constant' ? index.components[0]! : 0, cells);
      type = typeAtPath(type, [index]);
    }
    return cells;
  }
}
