/** Turns a function's basic blocks back into nested branches and counted loops. */

import { isFilledWith, rewrite, storedValue, walk, type Block, type Parameter, type Value } from '@mordant/ir';
import { Control, Op } from '../grammar.js';
import type { Declarations } from './declarations.js';
import type { OperationReader } from './operations.js';
import { IdTable, refuse, type RawInstruction } from './stream.js';

/** Without its label. The last instruction is the terminator. */
type BasicBlock = readonly RawInstruction[];

export function readBody(
  code: readonly RawInstruction[],
  declarations: Declarations,
  operations: OperationReader,
): Block {
  const blocks = new IdTable<RawInstruction[]>('a block');
  let current: RawInstruction[] = [];
  for (const instruction of code) {
    if (instruction.opcode === Op.Label) blocks.set(instruction.operands[0], (current = []));
    else current.push(instruction);
  }
  const body = new StructureReader(blocks, declarations, operations).region(code[0]?.operands[0], undefined);
  return operations.absorbed.size === 0 ? body : withoutUnused(body, operations.absorbed);
}

class StructureReader {
  private readonly loops: { readonly merge: number; readonly step: number }[] = [];
  private readonly visited = new Set<BasicBlock>();
  private depth = 0;

  constructor(
    private readonly blocks: IdTable<BasicBlock>,
    private readonly declarations: Declarations,
    private readonly operations: OperationReader,
  ) {}

  /** Reads from `start` until control reaches `end` or jumps away. */
  region(start: number | undefined, end: number | undefined): Block {
    return this.operations.builder.nested(() => {
      for (let label = start; label !== undefined && label !== end;) label = this.follow(label);
    });
  }

  /** Reads what stands at a label, and returns the label that comes next in the same region. */
  private follow(label: number): number | undefined {
    const { builder } = this.operations;
    const loop = this.loops.at(-1);
    if (label === loop?.merge) return void builder.jump('break');
    if (label === loop?.step) return void builder.jump('continue');

    const block = this.enter(label);
    const [merge, terminator] = [block.at(-2), block.at(-1) ?? refuse('a block is empty')];
    const isHeader = merge?.opcode === Op.SelectionMerge || merge?.opcode === Op.LoopMerge;
    for (const instruction of block.slice(0, isHeader ? -2 : -1)) this.operations.read(instruction);
    builder.origins = terminator.origins;
    if (merge?.opcode === Op.LoopMerge) return this.loop(label, merge, terminator);
    if (merge?.opcode === Op.SelectionMerge && terminator.opcode === Op.BranchConditional)
      return this.branch(merge, terminator);
    switch (terminator.opcode) {
      case Op.Branch:
        return terminator.operands[0];
      case Op.Kill:
        return void builder.jump('discard');
      case Op.ReturnValue:
        return void builder.jump('return', this.declarations.values.get(terminator.operands[0]));
      case Op.Return:
        return this.depth === 0 ? undefined : refuse('an early return is not supported');
      case Op.Unreachable:
        return undefined;
      default:
        return refuse(`a block that ends in opcode ${terminator.opcode} is not supported`);
    }
  }

  private inner(start: number | undefined, end: number | undefined): Block {
    this.depth++;
    const block = this.region(start, end);
    this.depth--;
    return block;
  }

  private enter(label: number | undefined): BasicBlock {
    const block = this.blocks.get(label);
    if (this.visited.has(block)) refuse('its control flow is not structured');
    this.visited.add(block);
    return block;
  }

  private branch(
    { operands: [merge, control = 0] }: RawInstruction,
    { operands: [test, ifTrue, ifFalse] }: RawInstruction,
  ): number | undefined {
    const uniform = (control & Control.DontFlatten) !== 0;
    this.operations.builder.branch(
      this.declarations.values.get(test),
      this.inner(ifTrue, merge),
      this.inner(ifFalse, merge),
      uniform,
    );
    return merge;
  }

  /** Recognises `for (counter = 0; counter < count; counter++)`, in the shape that our writer gives it. */
  private loop(header: number, { operands: [merge = 0, step = 0] }: RawInstruction, toTest: RawInstruction): number {
    const { builder } = this.operations;
    const { pointers, values } = this.declarations;
    const [load, compare, decide] = this.enter(toTest.operands[0]);
    const counter = load?.opcode === Op.Load ? load.operands[2] : undefined;
    const start = builder.instructions.pop();
    const isCounted =
      start?.op === 'store' &&
      start.variable === pointers.find(counter)?.variable &&
      isFilledWith(storedValue(start), 0) &&
      (compare?.opcode === Op.SLessThan || compare?.opcode === Op.ULessThan) &&
      compare.operands[2] === load?.operands[1] &&
      decide?.opcode === Op.BranchConditional &&
      decide.operands[0] === compare.operands[1] &&
      decide.operands[2] === merge &&
      this.addsOne(this.enter(step), counter, header);
    if (!isCounted) refuse('a loop that does not count up from 0 is not supported');

    const index: Parameter = { op: 'parameter', type: start.variable.type, name: start.variable.name };
    values.set(load?.operands[1], index);
    this.loops.push({ merge, step });
    const body = this.inner(decide.operands[1], step);
    this.loops.pop();
    builder.loop(values.get(compare.operands[3]), index, body);
    return merge;
  }

  private addsOne([load, add, store, back]: BasicBlock, counter: number | undefined, header: number): boolean {
    return (
      load?.opcode === Op.Load &&
      load.operands[2] === counter &&
      add?.opcode === Op.IAdd &&
      add.operands[2] === load.operands[1] &&
      isFilledWith(this.declarations.values.get(add.operands[3]), 1) &&
      store?.opcode === Op.Store &&
      store.operands[0] === counter &&
      store.operands[1] === add.operands[1] &&
      back?.opcode === Op.Branch &&
      back.operands[0] === header
    );
  }
}

function withoutUnused(body: Block, candidates: ReadonlySet<Value>): Block {
  const instructions: Block[number][] = [];
  walk(body, (instruction) => instructions.push(instruction));
  const unused = new Set(candidates);
  for (const instruction of instructions.toReversed()) {
    if (!unused.has(instruction)) for (const operand of instruction.operands) unused.delete(operand);
  }
  return rewrite(body, (instruction, rewriter) => (unused.has(instruction) ? undefined : rewriter.keep(instruction)));
}
