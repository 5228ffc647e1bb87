import {
  BOOL,
  filled,
  isConstant,
  isFilledWith,
  isStructured,
  storedValue,
  variablesStoredIn,
  walk,
  type Block,
  type Constant,
  type Label,
  type LocalVariable,
  type Value,
  type Variable,
} from '@mordant/ir';
import { lowerExpression, lowerInteger, lowerTest } from './expressions.js';
import { fail } from './faults.js';
import type { Frame } from './frame.js';
import { MAX_UNROLLED_ITERATIONS } from './limits.js';
import type { Attribute, LoopSyntax } from './syntax.js';

type Counters = ReadonlyMap<LocalVariable, Constant>;

/** A loop whose first statement, if it is a `for`, has been lowered. */
export class LoopLowering {
  constructor(
    private readonly frame: Frame,
    private readonly loop: LoopSyntax,
    private readonly lowerBody: () => void,
  ) {}

  /** Emits a real loop, in the shape that lets the compiler find its trip count. */
  roll(): void {
    this.frame.locate(this.loop.token);
    this.frame.builder.repeat((end) => this.iteration(end));
  }

  unroll({ token, args: [stated] }: Attribute): void {
    const { frame } = this;
    const { unit, builder } = frame;
    const most = stated ? lowerInteger(frame, stated, 'The count of `[unroll]`') || Infinity : Infinity;
    if (most < 0) frame.fail('bad-option', 'The count of `[unroll]` cannot be negative.', 'Give the most iterations.');
    if (unit.isSizingUp) return this.roll();
    const counters = this.findCounters();
    const counted = this.knowing(counters, () => this.countIterations(most));
    const iterations = counted ?? most;
    if (iterations === Infinity) return this.roll();
    if (iterations > MAX_UNROLLED_ITERATIONS) {
      const message = `This loop would unroll to more than ${MAX_UNROLLED_ITERATIONS} iterations.`;
      fail('too-large', message, token, 'Use `[loop]`.');
    }
    return this.knowing(counters, () =>
      builder.scope((end) => {
        for (let iteration = 0; iteration < iterations; iteration++) this.iteration(end);
        // The test that ends the loop may have side effects.
        if (iterations < most && !this.testsLast) this.test();
      }),
    );
  }

  private get testsLast(): boolean {
    return this.loop.token.text === 'do';
  }

  private iteration(end: Label): void {
    if (!this.testsLast) this.leaveUnless(this.test(), end);
    this.body(end);
    this.step();
    if (this.testsLast) this.leaveUnless(this.test(), end);
  }

  private test(): Value {
    const { frame, loop } = this;
    const { test } = loop;
    return (test && frame.unit.attempt(() => lowerTest(frame, test))) ?? filled(BOOL, Number(!test));
  }

  private leaveUnless(test: Value, end: Label): void {
    const { builder } = this.frame;
    this.frame.locate(this.loop.token);
    if (isFilledWith(test, 1)) return;
    builder.branch(
      test,
      [],
      builder.nested(() => builder.leave(end)),
    );
  }

  private body(end: Label): void {
    const { frame } = this;
    // A loop takes twice the stack of another statement, so it counts twice.
    frame.work.descend(this.loop.token, () =>
      frame.builder.scope((next) => frame.withExits({ break: end, continue: next }, this.lowerBody)),
    );
  }

  private step(): void {
    const { frame, loop } = this;
    if (loop.step) frame.unit.attempt(() => lowerExpression(frame, loop.step!));
  }

  /** The variables that the test and the step read, that start as constants, and that nothing else in the loop changes. */
  private findCounters(): Counters {
    const { unit, builder } = this.frame;
    let [control, body]: Block[] = [];
    unit.isSizingUp = true;
    try {
      control = builder.nested(() => void [this.test(), this.step()]);
      // Its jumps must not reach the labels of the real code.
      body = builder.nested(() => this.frame.withExits({ return: () => {} }, () => this.body(new Set())));
    } finally {
      unit.isSizingUp = false;
    }
    const changed = new Set<Variable>();
    for (const instruction of [...body, ...control.filter(isStructured)]) variablesStoredIn(instruction, changed);
    const counters = new Map<LocalVariable, Constant>();
    walk(control, (load) => {
      if (load.op !== 'load' || load.variable.space !== 'local' || changed.has(load.variable)) return;
      const start = load.variable.type.kind === 'vector' && lastStored(builder.instructions, load.variable);
      if (start) counters.set(load.variable, start);
    });
    return counters;
  }

  private knowing<T>(counters: Counters, lower: () => T): T {
    const { unit } = this.frame;
    const outer = unit.known;
    unit.known = new Map([...outer, ...counters]);
    try {
      return lower();
    } finally {
      unit.known = outer;
    }
  }

  /** Runs the test and the step on constants. Undefined if they need other values, or if only a jump ends the loop. */
  private countIterations(most: number): number | undefined {
    const { unit, builder } = this.frame;
    const state = (): string => [...unit.known.values()].map(({ components }) => components).join();
    let iterations: number | undefined = Number(this.testsLast);
    builder.nested(() => {
      while (iterations !== undefined && iterations < most && iterations <= MAX_UNROLLED_ITERATIONS) {
        const [before, test] = [state(), this.test()];
        if (isFilledWith(test, 0)) return;
        this.step();
        iterations = this.loop.test && isConstant(test) && state() !== before ? iterations + 1 : undefined;
      }
    });
    return iterations;
  }
}

function lastStored(block: Block, variable: LocalVariable): Constant | undefined {
  const writer = block.findLast((instruction) => variablesStoredIn(instruction).has(variable));
  const value = writer?.op === 'store' ? storedValue(writer) : undefined;
  return value && isConstant(value) ? value : undefined;
}
