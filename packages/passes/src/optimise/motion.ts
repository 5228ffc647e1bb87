/** Code motion: moves a value, with the operands that it needs, to an earlier place. */

import { append, isInstruction, rewrite, walk, type Block, type Instruction, type Value } from '@mordant/ir';

export class Motion {
  /** For each instruction that moves, the statement that it will stand before. */
  private readonly destinations = new Map<Instruction, Instruction>();

  /** `mustMove` says whether an operand would not yet be computed at the destination. */
  move(
    value: Instruction,
    before: Instruction,
    mustMove: (operand: Instruction, destination: Instruction | undefined) => boolean,
  ): void {
    const pending: Value[] = [value];
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (
        !isInstruction(next) ||
        this.destinations.get(next) === before ||
        !mustMove(next, this.destinations.get(next))
      )
        continue;
      this.destinations.set(next, before);
      for (const operand of next.operands) pending.push(operand);
    }
  }

  apply(body: Block): Block {
    if (this.destinations.size === 0) return body;
    const arrivals = new Map<Instruction, Instruction[]>();
    walk(body, (instruction) => {
      const destination = this.destinations.get(instruction);
      if (destination) append(arrivals, destination, instruction);
    });
    return rewrite(body, (instruction, rewriter, original) => {
      for (const arrival of arrivals.get(original) ?? []) rewriter.emit(arrival);
      return this.destinations.has(original) ? undefined : rewriter.keep(instruction);
    });
  }
}
