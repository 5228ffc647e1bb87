/** The tests that stand between an instruction and the values that would harm it. */

import { endsInJump, InstructionMap, type Block, type BuiltinName, type Instruction, type Value } from '@mordant/ir';
import { overall, type Facts } from './facts.js';
import { ANYTHING, between, hull, overlap, type Interval } from './intervals.js';

/** A test with its outcome, and the guards around that. */
interface Guard {
  readonly test: Value;
  readonly holds: boolean;
  readonly outer: Guard | undefined;
}

/** Those that are further away are not looked at, which keeps a long run of early exits linear. */
const MAX_GUARDS = 32;

const NEGATIONS: Partial<Record<BuiltinName, BuiltinName>> = {
  lt: 'ge',
  le: 'gt',
  gt: 'le',
  ge: 'lt',
  eq: 'ne',
  ne: 'eq',
};
const MIRRORS: Partial<Record<BuiltinName, BuiltinName>> = { lt: 'gt', le: 'ge', gt: 'lt', ge: 'le' };

/** A vector that only repeats a scalar stands for that scalar. */
export const unrepeated = (value: Value): Value =>
  value.op === 'construct' && value.operands.every((part) => part === value.operands[0]) ? value.operands[0]! : value;

export class Guards {
  private readonly enclosing = new InstructionMap<Guard>();
  /** Of a value that only one arm of a `select` uses. Null where something else uses it too. */
  private readonly choices = new InstructionMap<Guard | null>();

  constructor(
    bodies: readonly Block[],
    private readonly facts: Facts,
  ) {
    for (const body of bodies) {
      const instructions: Instruction[] = [];
      this.enclose(body, undefined, instructions);
      for (const instruction of instructions.toReversed()) this.passChoices(instruction);
    }
  }

  /** What the tests around `at` say of a value. Of a vector, `isNonZero` says that it has a length. */
  narrow(value: Value, at: Instruction): Interval {
    let interval = ANYTHING;
    for (const innermost of [this.enclosing.get(at), this.choices.get(at)]) {
      for (let guard = innermost ?? undefined, count = 0; guard && count < MAX_GUARDS; guard = guard.outer, count++)
        interval = overlap(interval, this.implied(guard.test, guard.holds, unrepeated(value)));
    }
    return interval;
  }

  private enclose(block: Block, around: Guard | undefined, instructions: Instruction[]): void {
    let outer = around;
    for (const instruction of block) {
      instructions.push(instruction);
      if (outer) this.enclosing.set(instruction, outer);
      if (instruction.op === 'loop') this.enclose(instruction.blocks[0]!, outer, instructions);
      if (instruction.op !== 'if') continue;
      const test = instruction.operands[0]!;
      instruction.blocks.forEach((arm, index) => this.enclose(arm, { test, holds: index === 0, outer }, instructions));
      const leaving = instruction.blocks.findIndex(endsInJump);
      if (leaving !== -1) outer = { test, holds: leaving !== 0, outer };
    }
  }

  private passChoices(user: Instruction): void {
    const outer = this.choices.get(user) ?? undefined;
    user.operands.forEach((operand, position) => {
      if (operand.op === 'constant' || operand.op === 'parameter') return;
      const isArm = user.op === 'apply' && user.builtin === 'select' && position > 0;
      const guard = isArm ? { test: user.operands[0]!, holds: position === 1, outer } : (outer ?? null);
      const earlier = this.choices.get(operand);
      this.choices.set(operand, earlier === undefined || earlier === guard ? guard : null);
    });
  }

  private implied(given: Value, holds: boolean, subject: Value, depth = 0): Interval {
    const test = unrepeated(given);
    if (test.op !== 'apply' || depth > 4) return ANYTHING;
    const { builtin, operands } = test;
    if (builtin === 'not') return this.implied(operands[0]!, !holds, subject, depth + 1);
    if (builtin === 'and' || builtin === 'or') {
      const parts = operands.map((part) => this.implied(part, holds, subject, depth + 1));
      return parts.reduce((builtin === 'and') === holds ? overlap : hull);
    }
    const relation = holds ? builtin : NEGATIONS[builtin];
    if (!relation || !NEGATIONS[relation]) return ANYTHING;
    const [left, right] = operands.map(unrepeated) as [Value, Value];
    return overlap(
      this.compared(left, relation, right, subject),
      this.compared(right, MIRRORS[relation] ?? relation, left, subject),
    );
  }

  private compared(side: Value, relation: BuiltinName, other: Value, subject: Value): Interval {
    const isSize =
      side.op === 'apply' &&
      ['abs', 'length', 'dot'].includes(side.builtin) &&
      side.operands.every((operand) => operand === subject);
    if (side !== subject && !isSize) return ANYTHING;
    const { min, max } = overall(this.facts.of(other));
    const interval = {
      gt: between(min, Infinity, min >= 0),
      ge: between(min, Infinity),
      lt: between(-Infinity, max, max <= 0),
      le: between(-Infinity, max),
      eq: between(min, max),
      ne: between(-Infinity, Infinity, min === 0 && max === 0),
    }[relation as 'gt'];
    return isSize ? between(-Infinity, Infinity, interval.isNonZero) : interval;
  }
}
