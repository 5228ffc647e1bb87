/** Turns a function's basic blocks back into nested branches and loops. */

import { storedValue, isFilledWith, type Block, type FlowBuilder, type Parameter, type Value } from '@mordant/ir';
import { Control, Op } from '../grammar.js';
import { nameOfOperation } from './features.js';
import type { OperationReader } from './operations.js';
import { refuse, unsupported, type RawInstruction } from './stream.js';

/** A block's instructions, without its label. The last is the terminator. */
export type BasicBlock = readonly RawInstruction[];

/** The label at which reading goes on, if control gets there. */
export type Next = number | undefined;

/** Reads the constructs that our writer uses. */
export class StructureReader {
  protected readonly builder: FlowBuilder;
  protected readonly blocks = new Map<Next, RawInstruction[]>();
  /** For each label that ends a construct around the block being read, the way to jump there. */
  protected readonly exits = new Map<number, () => void>();
  private readonly reached = new Set<number>();
  private readonly visited = new Set<BasicBlock>();

  /** `code` starts at the first label. */
  constructor(
    private readonly code: readonly RawInstruction[],
    protected readonly operations: OperationReader,
    private readonly onReturn: (value: Value | undefined) => void,
  ) {
    this.builder = operations.builder;
    let current: RawInstruction[] = [];
    for (const instruction of code) {
      if (instruction.opcode === Op.Label) this.blocks.set(instruction.operands[0], (current = []));
      else current.push(instruction);
    }
  }

  read(): void {
    this.run(this.code[0]?.operands[0] ?? refuse('a function has no code'), undefined);
  }

  /** Reads from `start` until control reaches `end` or jumps away. */
  protected run(start: Next, end: Next): void {
    for (let label = start; label !== undefined && label !== end;) {
      const exit = this.exits.get(label);
      if (exit) return exit();
      label = this.follow(label, end);
    }
  }

  protected edge(_from: number, to: Next): number {
    this.reached.add(to ?? refuse('a branch has no target'));
    return to!;
  }

  /** A merge block that nothing jumps to may use values that are never computed. */
  protected ifReached(label: number): Next {
    return this.reached.has(label) ? label : undefined;
  }

  protected withExit(label: number, jump: () => void, read: () => void): void {
    const outer = this.exits.get(label);
    this.exits.set(label, jump);
    read();
    if (outer) this.exits.set(label, outer);
    else this.exits.delete(label);
  }

  protected arm(from: number, to: Next, end: Next): Block {
    return this.builder.nested(() => this.run(this.edge(from, to), end));
  }

  protected selection(
    label: number,
    { operands: [merge = 0, control = 0] }: RawInstruction,
    decision: RawInstruction,
  ): void {
    const [test, ifTrue, ifFalse] = decision.operands;
    const isUniform = (control & Control.DontFlatten) !== 0;
    this.builder.branch(
      this.operations.value(test),
      this.arm(label, ifTrue, merge),
      this.arm(label, ifFalse, merge),
      isUniform,
    );
  }

  /** `readHeader` reads the header's own instructions, which run in each iteration. */
  protected loop(header: number, merge: number, step: number, readHeader: () => Next): void {
    const { builder } = this;
    const iteration = (start: () => Next): void =>
      this.withExit(
        merge,
        () => builder.jump('break'),
        () =>
          this.withExit(
            step,
            () => builder.jump('continue'),
            () => this.run(start(), step),
          ),
      );
    if (this.blocks.get(step)?.length === 1) return builder.repeat(() => iteration(readHeader));

    // Otherwise it is `for (counter = 0; counter < count; counter++)`, in the shape that our writer gives it.
    const [load, compare, decide] = this.enter(readHeader());
    const start = builder.instructions.pop();
    if (start?.op !== 'store' || !isFilledWith(storedValue(start), 0) || !load || !compare || !decide)
      refuse(`the loop at %${header} does not count up from 0`);
    const index: Parameter = { op: 'parameter', type: start.variable.type, name: start.variable.name };
    this.operations.declarations.values.set(load.operands[1], index);
    this.edge(header, merge);
    const body = builder.nested(() => iteration(() => decide.operands[1]));
    return builder.loop(this.operations.value(compare.operands[3]), index, body);
  }

  protected terminate(label: number, { opcode, operands }: RawInstruction, _end: Next): Next {
    switch (opcode) {
      case Op.Branch:
        return this.edge(label, operands[0]);
      case Op.Kill:
      case Op.TerminateInvocation:
        return void this.builder.jump('discard');
      case Op.ReturnValue:
        return void this.onReturn(this.operations.value(operands[0]));
      case Op.Return:
      case Op.Unreachable:
        return void this.onReturn(undefined);
      default:
        return opcode < Op.Branch ? refuse(`block %${label} does not end`) : unsupported(nameOfOperation(opcode));
    }
  }

  /** Reads what stands at a label. */
  private follow(label: number, end: Next): Next {
    const block = this.enter(label);
    const [header, terminator] = [block.at(-2), block.at(-1) ?? refuse('a block is empty')];
    const isHeader = header?.opcode === Op.SelectionMerge || header?.opcode === Op.LoopMerge;
    const readCode = (): void => {
      for (const instruction of block.slice(0, isHeader ? -2 : -1)) this.operations.read(instruction);
      this.builder.origins = terminator.origins;
    };
    if (!isHeader) {
      readCode();
      return this.terminate(label, terminator, end);
    }
    const [merge = 0, step = 0] = header.operands;
    if (header.opcode === Op.SelectionMerge) {
      readCode();
      this.selection(label, header, terminator);
    } else {
      this.builder.origins = terminator.origins;
      this.loop(label, merge, step, () => {
        readCode();
        return this.terminate(label, terminator, step);
      });
    }
    return this.ifReached(merge);
  }

  private enter(label: Next): BasicBlock {
    const block = this.blocks.get(label) ?? refuse(`%${label} is not a block`);
    if (this.visited.has(block)) refuse('its control flow is not structured');
    this.visited.add(block);
    return block;
  }
}
