/** The tests that stand between an instruction and the values that would harm it. */

import {
  BUILTINS,
  endsInJump,
  InstructionMap,
  isScalar,
  MIRRORS,
  OPPOSITES,
  scalarOf,
  type Block,
  type BuiltinName,
  type Instruction,
  type Value,
} from '@mordant/ir';
import { applied, known, overall, type Facts, type Known } from './facts.js';
import { ANYTHING, between, hull, overlap, type Interval } from './intervals.js';

/** A test with its outcome, and the guards around that. The count of a loop is the test that it is above zero. */
interface Guard {
  readonly test: Value;
  readonly holds: boolean;
  readonly outer: Guard | undefined;
}

/** Guards further away than this are ignored, which keeps a long run of early exits linear. */
const MAX_GUARDS = 32;

/** How many operations may lie between a tested value and its use. */
const MAX_DISTANCE = 4;

/** What `side relation other` says of the thing that is asked about. `range` is that of `other`. */
type Subject = (side: Value, relation: BuiltinName, range: Interval, other?: Value) => Interval;

const ZERO = between(0, 0);

/** A vector that only repeats a scalar stands for that scalar. */
export const unrepeated = (value: Value): Value =>
  value.op === 'construct' && value.operands.every((part) => part === value.operands[0]) ? value.operands[0]! : value;

export class Guards {
  private readonly enclosing = new InstructionMap<Guard>();
  /** The guard of a value that only one arm of a `select` uses. Null where something else uses it too. */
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

  /** What the tests around `at` imply about a value. For a vector, `isNonZero` means that it is not the zero vector. */
  narrow(value: Value, at: Instruction): Interval {
    return this.saidOf(valueItself(unrepeated(value)), this.around(at));
  }

  /** What the tests around `at` imply about `high - low`. */
  narrowDifference(high: Value, low: Value, at: Instruction): Interval {
    return this.saidOf(difference(high, low), this.around(at));
  }

  /** Each component of a value, with what the tests around `at` say of it and of the values that it is made from. */
  intervalsOf(value: Value, at: Instruction): readonly Interval[] {
    return this.under(this.around(at), value, MAX_DISTANCE).components;
  }

  private around(at: Instruction): Guard[] {
    const guards: Guard[] = [];
    for (const innermost of [this.enclosing.get(at), this.choices.get(at)]) {
      for (let guard = innermost ?? undefined, count = 0; guard && count < MAX_GUARDS; guard = guard.outer, count++)
        guards.push(guard);
    }
    return guards;
  }

  private saidOf(subject: Subject, guards: readonly Guard[]): Interval {
    return guards.reduce(
      (interval, { test, holds }) => overlap(interval, this.implied(test, holds, subject)),
      ANYTHING,
    );
  }

  private under(guards: readonly Guard[], value: Value, distance: number): Known {
    const said = this.saidOf(valueItself(unrepeated(value)), guards);
    const derived = distance > 0 ? this.derive(guards, value, distance - 1) : [];
    const { components } = this.facts.of(value);
    return known(components.map((interval, index) => overlap(overlap(interval, said), derived[index] ?? ANYTHING)));
  }

  /** Works a value out again from its operands. Each arm of a `select` has that test as one more guard. */
  private derive(guards: readonly Guard[], value: Value, distance: number): readonly Interval[] {
    const repeated = unrepeated(value);
    if (repeated !== value && isScalar(repeated.type) && value.type.kind === 'vector') {
      const interval = overall(this.under(guards, repeated, distance + 1));
      return this.facts.of(value).components.map(() => interval);
    }
    if (value.op !== 'apply' || !BUILTINS[value.builtin].scalars) return [];
    const operands = value.operands.map((operand, position) => {
      const isArm = value.builtin === 'select' && position > 0;
      const own = isArm ? [...guards, { test: value.operands[0]!, holds: position === 1, outer: undefined }] : guards;
      return this.under(own, operand, distance);
    });
    return applied(value, operands).components;
  }

  private enclose(block: Block, around: Guard | undefined, instructions: Instruction[]): void {
    let outer = around;
    for (const instruction of block) {
      instructions.push(instruction);
      if (outer) this.enclosing.set(instruction, outer);
      const test = instruction.operands[0]!;
      if (instruction.op === 'loop') this.enclose(instruction.blocks[0]!, { test, holds: true, outer }, instructions);
      if (instruction.op !== 'if') continue;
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

  private implied(given: Value, holds: boolean, subject: Subject, depth = 0): Interval {
    const test = unrepeated(given);
    if (scalarOf(test.type) !== 'bool') return subject(test, 'ge', between(1, 1));
    if (test.op !== 'apply' || depth > 4) return ANYTHING;
    const { builtin, operands } = test;
    if (builtin === 'not') return this.implied(operands[0]!, !holds, subject, depth + 1);
    if (builtin === 'and' || builtin === 'or') {
      const parts = operands.map((part) => this.implied(part, holds, subject, depth + 1));
      return parts.reduce((builtin === 'and') === holds ? overlap : hull);
    }
    const relation = holds ? builtin : OPPOSITES[builtin];
    if (!relation || !OPPOSITES[relation]) return ANYTHING;
    const [left, right] = operands.map(unrepeated) as [Value, Value];
    return overlap(
      subject(left, relation, overall(this.facts.of(right)), right),
      subject(right, MIRRORS[relation]!, overall(this.facts.of(left)), left),
    );
  }
}

const standingIn = (relation: BuiltinName, { min, max }: Interval): Interval =>
  ({
    gt: between(min, Infinity, min >= 0),
    ge: between(min, Infinity),
    lt: between(-Infinity, max, max <= 0),
    le: between(-Infinity, max),
    eq: between(min, max),
    ne: between(-Infinity, Infinity, min === 0 && max === 0),
  })[relation as 'gt'];

const difference =
  (high: Value, low: Value): Subject =>
  (side, relation, _, other) =>
    side === unrepeated(high) && other === unrepeated(low) ? standingIn(relation, ZERO) : ANYTHING;

const valueItself =
  (value: Value): Subject =>
  (side, relation, range, other) => {
    if (side === value) return standingIn(relation, range);
    const isSize =
      side.op === 'apply' &&
      ['abs', 'length', 'dot'].includes(side.builtin) &&
      side.operands.every((operand) => operand === value);
    if (isSize) return between(-Infinity, Infinity, standingIn(relation, range).isNonZero);
    return value.op === 'apply' && value.builtin === 'sub'
      ? difference(value.operands[0]!, value.operands[1]!)(side, relation, range, other)
      : ANYTHING;
  };
