/** The rest of structured control flow: phis, switches, any form of loop, and jumps out of several constructs. */

import { constant, I32, U32, type Block, type Case, type Value } from '@mordant/ir';
import { Op } from '../grammar.js';
import { refuse, type RawInstruction } from '../read/stream.js';
import { StructureReader, type Next } from '../read/structure.js';
import type { ForeignOperations } from './operations.js';

/** The blocks of one `case`, and the case that they fall through to. */
interface Arm {
  readonly values: Value[];
  readonly isDefault: boolean;
  block: Block;
  next: Next;
}

export class ForeignStructure extends StructureReader {
  constructor(
    code: readonly RawInstruction[],
    protected override readonly operations: ForeignOperations,
    onReturn: (value: Value | undefined) => void,
  ) {
    super(code, operations, onReturn);
    for (const instruction of code) if (instruction.opcode === Op.Phi) operations.declarePhi(instruction);
  }

  protected override run(start: Next, end: Next): void {
    this.operations.deeper(() => super.run(start, end));
  }

  /** Each phi is a local, which the edges into its block write. All are read before any is written. */
  protected override edge(from: number, to: Next): number {
    const copies: [phi: number, value: Value][] = [];
    for (const { opcode, operands } of this.blocks.get(to) ?? []) {
      if (opcode !== Op.Phi) break;
      const position = operands.findIndex((id, index) => index > 2 && index % 2 === 1 && id === from);
      if (position < 0) refuse(`phi %${operands[1]} has no value for %${from}`);
      copies.push([operands[1]!, this.operations.value(operands[position - 1])]);
    }
    for (const [phi, value] of copies) this.operations.setPhi(phi, value);
    return super.edge(from, to);
  }

  /** A hint against flattening is no claim that the test is uniform, so it is dropped. */
  protected override selection(
    label: number,
    { operands: [merge = 0] }: RawInstruction,
    decision: RawInstruction,
  ): void {
    const [test, ifTrue, ifFalse] = decision.operands;
    this.until(merge, () => {
      if (decision.opcode === Op.Switch) return this.switch(label, merge, decision);
      if (decision.opcode !== Op.BranchConditional) refuse(`block %${label} makes no choice`);
      return this.builder.branch(
        this.operations.value(test),
        this.arm(label, ifTrue, merge),
        this.arm(label, ifFalse, merge),
      );
    });
  }

  protected override loop(header: number, merge: number, step: number, readHeader: () => Next): void {
    const { builder } = this;
    builder.repeat((end) =>
      this.withExit(
        merge,
        () => builder.leave(end),
        () => {
          this.until(step, () => this.run(readHeader(), step));
          if (step !== header) this.until(header, () => this.run(this.ifReached(step), header));
        },
      ),
    );
  }

  /** A conditional branch with no merge block leaves an enclosing construct on at least one side. */
  protected override terminate(label: number, terminator: RawInstruction, end: Next): Next {
    if (terminator.opcode !== Op.BranchConditional) return super.terminate(label, terminator, end);
    const [test, ifTrue = 0, ifFalse = 0] = terminator.operands;
    if (ifTrue === ifFalse) return this.edge(label, ifTrue);
    const rank = (target: number): number =>
      Number(this.exits.has(target)) + Number(this.exits.has(target) && target !== end);
    const leavesIfTrue = rank(ifTrue) > rank(ifFalse);
    const [leaving, staying] = leavesIfTrue ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
    const [condition, away] = [this.operations.value(test), this.arm(label, leaving, undefined)];
    this.builder.branch(condition, leavesIfTrue ? away : [], leavesIfTrue ? [] : away);
    return this.edge(label, staying);
  }

  /** Within `read`, a jump to the label goes to its end. */
  private until(label: number, read: () => void): void {
    this.builder.scope((end) => this.withExit(label, () => this.builder.leave(end), read));
  }

  private switch(label: number, merge: number, { operands: [id, fallback = merge, ...pairs] }: RawInstruction): void {
    const selector = this.operations.value(id);
    if (selector.type !== I32 && selector.type !== U32) refuse('a switch is not on an integer');
    const arms = new Map<Next, Arm>([[fallback, { values: [], isDefault: true, block: [], next: undefined }]]);
    for (let index = 0; index < pairs.length; index += 2) {
      const [literal, target] = [pairs[index]!, pairs[index + 1]];
      if (!arms.has(target)) arms.set(target, { values: [], isDefault: false, block: [], next: undefined });
      arms.get(target)!.values.push(constant(selector.type, [selector.type === I32 ? literal | 0 : literal]));
    }
    // A case that is reached by fall-through writes its phis again.
    for (const target of arms.keys()) this.edge(label, target);
    this.readArms(arms);
    const cases = inOrderOfFalling(arms).map((arm): Case => ({ ...arm, build: () => this.builder.append(arm.block) }));
    this.builder.switch(selector, cases);
  }

  private readArms(arms: ReadonlyMap<Next, Arm>): void {
    const own = new Set([...arms.keys()].filter((target) => !this.exits.has(target!)) as number[]);
    let fall: (target: number) => void;
    const allowFalling = (target: number): unknown => own.has(target) && this.exits.set(target, () => fall(target));
    own.forEach(allowFalling);
    for (const [start, arm] of arms) {
      if (own.has(start!)) this.exits.delete(start!);
      arm.block = this.builder.nested(() =>
        this.builder.scope((end) => {
          fall = (target) => {
            arm.next = (arm.next ?? target) === target ? target : refuse('a case falls through to two others');
            this.builder.leave(end);
          };
          this.run(start, undefined);
        }),
      );
      allowFalling(start!);
    }
    for (const target of own) this.exits.delete(target);
  }
}

/** The default comes last where it can, since it needs no test there. */
function inOrderOfFalling(arms: ReadonlyMap<Next, Arm>): Arm[] {
  const fallenInto = new Set([...arms.values()].map(({ next }) => next));
  const [fallback, ...others] = arms;
  const ordered = new Set<Arm>();
  for (const [start, first] of [...others, fallback!]) {
    for (let arm = fallenInto.has(start) ? undefined : first; arm; arm = arms.get(arm.next)) {
      if (ordered.has(arm)) refuse('two cases fall through to the same one');
      ordered.add(arm);
    }
  }
  return ordered.size === arms.size ? [...ordered] : refuse('cases fall through to each other');
}
