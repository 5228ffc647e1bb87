import { draft } from '../allocate.js';
import { Builder } from '../builder.js';
import { filled } from '../constants.js';
import { ShaderError } from '../diagnostics.js';
import { endsInJump, positionOf, type Block, type Instruction, type Value } from '../instructions.js';
import { MAX_INSTRUCTIONS } from '../limits.js';
import type { LocalVariable } from '../resources.js';
import { rewrite, type Rule } from '../rewrite.js';
import { BOOL, I32, VOID, type Type } from '../types.js';
import { contains } from '../walk.js';
import { ENDLESS } from './endless.js';
import { guardJumps } from './guard-jumps.js';

/** The end of a scope or loop that is being built. It holds the jumps that go there. */
export type Label = Set<Instruction>;

/** One arm of a `switch`, in the order of the source. */
export interface Case {
  /** Empty for the default. */
  readonly values: readonly Value[];
  readonly isDefault: boolean;
  /** Control falls through to the next case unless this one jumps. */
  build(): void;
}

/**
 * A builder for front ends, whose languages jump more freely than the IR: out of several loops, out of a `switch`, or
 * out of the middle of a function. Each construct is plain IR again when it closes. What follows a jump is dropped.
 * A finished body goes through `completeBody`.
 */
export class FlowBuilder extends Builder {
  /** Builders that share it are limited together. */
  constructor(private readonly budget = { instructions: MAX_INSTRUCTIONS }) {
    super();
  }

  get isReachable(): boolean {
    return !endsInJump(this.instructions);
  }

  override emit<T extends Instruction>(instruction: T): T {
    if (--this.budget.instructions < 0) throw tooLarge(instruction);
    return this.isReachable ? super.emit(instruction) : instruction;
  }

  leave(label: Label): void {
    label.add(this.emit(draft('break', VOID, [], this.origins)));
  }

  /** A scope runs once, and a jump to its label skips the rest of it. */
  scope(build: (end: Label) => void): void {
    const end: Label = new Set();
    const block = this.nested(() => build(end));
    this.append(end.size === 0 ? block : guardJumps(liftOutOfLoops(block, end), (jump) => end.has(jump)));
  }

  /** A loop that runs until a jump leaves it. For `continue`, put a scope around the part that it skips. */
  repeat(buildBody: (end: Label) => void): void {
    const end: Label = new Set();
    const body = this.nested(() => buildBody(end));
    // A jump to a label is already a `break`, which is right once the jump is not inside a deeper loop.
    this.loop(ENDLESS, { op: 'parameter', type: I32, name: 'iteration' }, liftOutOfLoops(body, end));
  }

  /** Inlines a function's body. `build` gets a callback that returns from it. The result is undefined for `VOID`. */
  routine(type: Type, build: (leave: (result?: Value) => void) => void): Value | undefined {
    const result: LocalVariable = { space: 'local', name: 'result', type };
    this.scope((end) =>
      build((value) => {
        if (value) this.store(result, value);
        this.leave(end);
      }),
    );
    return type === VOID ? undefined : this.load(result);
  }

  /** Call it within a scope, which is what a case's `break` leaves. */
  switch(selector: Value, cases: readonly Case[]): void {
    const arms = cases.map((arm) => ({ ...arm, block: this.nested(() => arm.build()) }));
    const equalsAny = (values: readonly Value[]): Value =>
      values
        .map((value) => this.apply('eq', selector, value))
        .reduce((a, b) => this.apply('or', a, b), filled(BOOL, 0));
    let entered: Value | undefined;
    arms.forEach(({ values, isDefault, block }, position) => {
      // Each earlier case has jumped away by now, or falls through to this one. So a default at the end needs no test.
      if (isDefault && position === arms.length - 1) return this.append(block);
      const others = (): Value[] => arms.flatMap((arm) => (arm.isDefault ? [] : arm.values));
      const matches = isDefault ? this.apply('not', equalsAny(others())) : equalsAny(values);
      const test = entered ? this.apply('or', entered, matches) : matches;
      this.branch(test, block);
      entered = endsInJump(block) ? undefined : test;
    });
  }

  append(block: Block): void {
    if (this.isReachable) for (const instruction of block) this.instructions.push(instruction);
  }
}

/** A jump out of a loop becomes a `break`, and a flag that makes the jump again after the loop. */
function liftOutOfLoops(block: Block, label: Label): Block {
  const lift: Rule = (instruction, rewriter) => {
    if (instruction.op !== 'loop') return rewriter.keep(instruction);
    if (!contains([instruction], (inner) => label.has(inner))) return rewriter.emit(instruction);
    const leaving: LocalVariable = { space: 'local', name: 'leaving', type: BOOL };
    const setFlag: Rule = (inner, inLoop) => {
      if (!label.has(inner)) return inLoop.keep(inner);
      inLoop.store(leaving, filled(BOOL, 1));
      return inLoop.jump('break');
    };
    rewriter.store(leaving, filled(BOOL, 0));
    rewriter.keepBlocks(instruction, (body) => rewrite(rewrite(body, lift), setFlag));
    const onward = draft('break', VOID, [], instruction.origins);
    label.add(onward);
    return rewriter.branch(rewriter.load(leaving), [onward]);
  };
  return rewrite(block, lift);
}

const tooLarge = (instruction: Instruction): ShaderError =>
  new ShaderError({
    code: 'too-large',
    message: `With its functions inlined, this code has more than ${MAX_INSTRUCTIONS} operations.`,
    position: positionOf(instruction),
    fix: 'Use loops for repeated work.',
  });
