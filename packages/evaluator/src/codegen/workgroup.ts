/**
 * The code for a kernel, whose lanes are the invocations of one workgroup. Each runs alone as far as the next barrier.
 * The branches and loops around a barrier go the same way for all, so the first lane decides them.
 */

import { contains, isBarrier, isStructured, jumpsOut, type Block, type Structured } from '@mordant/ir';
import { ControlWriter } from './control.js';

export class WorkgroupWriter extends ControlWriter {
  sharedBlock(block: Block): void {
    for (const instruction of block) {
      this.source.endSegmentIfLong();
      if (isBarrier(instruction)) this.source.endSegment();
      else if (!jumpsOut(instruction) && !contains([instruction], isBarrier))
        this.laneStatement(instruction, undefined);
      else if (isStructured(instruction)) this.sharedStatement(instruction);
      else this.source.quadLine(`${instruction.op};`);
    }
  }

  private sharedStatement(statement: Structured): void {
    const { source } = this;
    const [operand] = statement.operands;
    const decider = operand!.op === 'constant' ? source.read(operand!)[0] : `R[${source.registerOf(operand!)}]`;
    if (statement.op === 'if') {
      source.quadLine(`if (${decider}) {`);
      this.sharedBlock(statement.blocks[0]!);
      source.quadLine('} else {');
      this.sharedBlock(statement.blocks[1]!);
    } else {
      const [iteration, current] = [source.newName('iteration'), source.allocate(1)];
      source.quadLine(
        `for (let ${iteration} = 0; ${iteration} < ${decider}; ${iteration}++) { R[${current}] = ${iteration};`,
      );
      source.define(statement.index, [source.temporary(`R[${current}]`)]);
      this.sharedBlock(statement.blocks[0]!);
    }
    source.quadLine('}');
  }
}
