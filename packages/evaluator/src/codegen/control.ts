/**
 * The code for control flow. A branch or loop that needs no neighbours is JavaScript's own, and each lane takes its own
 * way. One that does is taken by the whole quad, under a mask of active lanes. Inactive lanes go through it too, so that
 * their neighbours get true derivatives, and what they store is undone afterwards.
 */

import {
  contains,
  helperIterationsOf,
  isJump,
  isStructured,
  isUnbounded,
  needsDerivatives,
  variablesStoredIn,
  type Block,
  type Instruction,
  type Jump,
  type Loop,
  type Structured,
  type Value,
} from '@mordant/ir';
import { MemoryWriter } from './memory.js';
import type { Source } from './source.js';
import type { ValueWriter } from './values.js';

/** The label that a lane breaks from to jump in a loop that the whole quad runs. Undefined in a lane's own loop. */
type Exit = string | undefined;

export class ControlWriter {
  private readonly memory: MemoryWriter;
  private depth = 0;

  constructor(
    protected readonly source: Source,
    private readonly values: ValueWriter,
  ) {
    this.memory = new MemoryWriter(source, values.resources.storage);
  }

  quadBlock(block: Block): void {
    const { source } = this;
    for (const instruction of block) {
      source.endSegmentIfLong();
      if (isStructured(instruction) && contains([instruction], needsDerivatives)) {
        this.quadStatement(instruction);
      } else if (isStructured(instruction) || isJump(instruction)) {
        const label = source.newName('statement');
        source.line(`${label}: {`);
        this.laneStatement(instruction, label);
        source.line('}');
      } else {
        this.laneStatement(instruction, undefined);
      }
    }
  }

  private quadStatement(statement: Structured): void {
    const { source, values } = this;
    const stored = [...variablesStoredIn(statement)];
    const entered = source.newName('entered');
    if (this.depth++ === 0) source.line(values.commit(stored));
    source.quadLine(`const ${entered} = Q.active;`);
    const undo = (): void =>
      source.quadLine(
        `for (let l = 0, b = 0; l < 4; l++, b += N) if ((${entered} >> l) & 1) { ${values.revert(stored)} }`,
      );
    if (statement.op === 'if') this.quadBranch(statement, undo);
    else this.quadLoop(statement, entered, undo);
    this.depth--;
  }

  private quadBranch({ operands: [test], blocks }: Structured, undo: () => void): void {
    const { source } = this;
    const [taken, others] = [source.newName('taken'), source.newName('others')];
    source.quadLine(`const ${taken} = ${this.lanesWhere(test!, '=== 1')}; let ${others} = Q.active & ~${taken};`);
    source.quadLine(`if ((Q.active &= ${taken})) {`);
    this.quadBlock(blocks[0]!);
    undo();
    source.quadLine(`} [Q.active, ${others}] = [${others}, Q.active]; if (Q.active) {`);
    this.quadBlock(blocks[1]!);
    undo();
    source.quadLine(`} Q.active |= ${others};`);
  }

  private quadLoop({ operands: [count], index, blocks }: Loop, entered: string, undo: () => void): void {
    const { source } = this;
    const [exited, iteration, running] = ['exited', 'iteration', 'running'].map((name) => source.newName(name));
    const goesOn = this.lanesWhere(count!, `> ${iteration}`);
    const current = source.allocate(1);
    source.quadLine(`const ${exited} = Q.exited;`);
    source.quadLine(
      `for (let ${iteration} = 0, ${running} = Q.active; (${running} &= ${goesOn}); ${iteration}++, ${running} &= ~Q.exited) {`,
    );
    source.quadLine(`Q.active = ${running}; Q.exited = 0; R[${current}] = ${iteration};`);
    source.define(index, [source.temporary(`R[${current}]`)]);
    this.quadBlock(blocks[0]!);
    undo();
    source.quadLine(`} Q.active = ${entered}; Q.exited = ${exited};`);
  }

  /** The mask of the lanes in which a scalar passes a test. */
  private lanesWhere(value: Value, test: string): string {
    const first = value.op === 'constant' ? undefined : this.source.registerOf(value);
    const inLane = (lane: number): string =>
      first === undefined ? this.source.read(value)[0]! : `R[${lane} * N + ${first}]`;
    return `(${[0, 1, 2, 3].map((lane) => `(${inLane(lane)} ${test}) << ${lane}`).join(' | ')})`;
  }

  protected laneStatement(instruction: Instruction, exit: Exit): void {
    const { source } = this;
    const laneBlock = (block: Block, inner: Exit): void =>
      block.forEach((statement) => this.laneStatement(statement, inner));
    if (instruction.op === 'if') {
      source.line(`if (${source.read(instruction.operands[0]!)[0]}) {`);
      laneBlock(instruction.blocks[0]!, exit);
      source.line('} else {');
      laneBlock(instruction.blocks[1]!, exit);
      source.line('}');
    } else if (instruction.op === 'loop') {
      // An inactive lane may have a count that an enclosing test was meant to exclude.
      const index = source.newName('i');
      source.line(`for (let ${index} = 0; on && ${index} < ${source.read(instruction.operands[0]!)[0]}; ${index}++) {`);
      if (isUnbounded(instruction))
        source.line(`if ((Q.discarded >> l) & 1 && ${index} >= ${helperIterationsOf(instruction)}) break;`);
      source.define(instruction.index, [index]);
      laneBlock(instruction.blocks[0]!, undefined);
      source.line('}');
    } else if (isJump(instruction)) source.line(jump(instruction, exit));
    else if (instruction.op === 'store') source.line(this.values.store(instruction, this.depth > 0));
    else if (instruction.op === 'write') source.line(this.memory.write(instruction));
    else if (instruction.op === 'read' || instruction.op === 'atomic' || instruction.op === 'extent')
      source.define(instruction, this.memory.compute(instruction));
    else source.define(instruction, this.values.compute(instruction));
  }
}

function jump({ op }: Jump, exit: Exit): string {
  // As in WGSL, a discarded pixel continues as a helper invocation.
  if (op === 'discard') return 'Q.discarded |= on << l;';
  if (exit === undefined) return `${op};`;
  return `${op === 'break' ? 'Q.exited |= on << l; ' : ''}on = 0; Q.active &= ~(1 << l); break ${exit};`;
}
