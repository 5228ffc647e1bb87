/** Control flow that reaches the GPU. JavaScript's own runs at build time: `for` unrolls, and `if` picks a variant. */

import {
  BOOL,
  componentCount,
  ENDLESS,
  filled,
  getOrInsert,
  scalarOf,
  type LocalVariable,
  type Parameter,
  type Value,
} from '@mordant/ir';
import { describe, fail } from './errors.js';
import { failOperands, toInteger, toType, toValue, unify } from './recording/operands.js';
import { builder, requireRecorder, rootOf, type Recorder, type Scope } from './recording/recorder.js';
import { refuseResult } from './recording/results.js';
import { wrap } from './values/objects.js';
import type {
  ArrayShape,
  CommonScalar,
  Fitting,
  Index,
  IntegerScalar,
  Joined,
  MatrixShape,
  Operand,
  Rate,
  RateOf,
  Scalar,
  ScalarOf,
  SizeOf,
  StructShape,
  Typed,
  ValueOf,
  Vector,
} from './values/types.js';

type Arms<X> = [X] extends [boolean] ? 'bool' : CommonScalar<X>;

/** Chooses between two values that are both computed. It never becomes a branch. A vector test chooses by component. */
export function select<
  T extends Operand<'bool'>,
  D extends MatrixShape | ArrayShape<unknown> | StructShape<unknown>,
  R extends Rate,
  Q extends Rate,
>(test: T & Operand<'bool', 1>, ifTrue: Typed<D, R>, ifFalse: Typed<NoInfer<D>, Q>): ValueOf<D, RateOf<T> | R | Q>;
export function select<
  T extends Operand<'bool'>,
  A extends Operand<Scalar, Fitting<SizeOf<T>>>,
  B extends Operand<ScalarOf<A, Scalar>, Fitting<SizeOf<T | A>>>,
>(test: T, ifTrue: A, ifFalse: B): Joined<Arms<A | B>, T | A | B>;
export function select(test: unknown, ifTrue: unknown, ifFalse: unknown): unknown {
  const condition = toValue(test);
  const size = componentCount(condition.type);
  const [first, second] = unify([ifTrue, ifFalse], condition.type.kind === 'vector' ? size : 1) as [Value, Value];
  const testFits =
    scalarOf(condition.type) === 'bool' && (size === 1 || (first.type.kind === 'vector' && first.type.size === size));
  if (!testFits || first.type !== second.type) failOperands('select', [test, ifTrue, ifFalse]);
  return wrap(builder().select(condition, first, second));
}

function checkCallback(opener: string, callback: unknown): void {
  if (typeof callback === 'function') return;
  fail(
    'not-a-callback',
    `\`${opener}\` takes a callback, but got ${describe(callback)}.`,
    'Wrap the work in `() => { … }`, so that it is recorded inside.',
  );
}

const RESULT_FIX = 'There is no early return: assign to a `variable` here and read it afterwards, or use `select`.';

function branch(opener: 'when' | 'uniformIf', test: unknown, arms: readonly (() => void)[]): void {
  const recorder = requireRecorder(`\`${opener}\``);
  const condition = toType(test, BOOL, `The test of \`${opener}\``);
  const origin = recorder.newOrigin();
  for (const arm of arms) checkCallback(opener, arm);
  const [ifTrue, ifFalse] = arms.map((arm) =>
    recorder.record(opener, origin.site, () => refuseResult(arm(), `\`${opener}\``, origin.site, RESULT_FIX)),
  );
  recorder.withOrigin(origin, () => recorder.branch(condition, ifTrue!, ifFalse, opener === 'uniformIf'));
}

/** A real branch, which neighbouring pixels may take differently. */
export function when(test: Operand<'bool', 1>, then: () => void, otherwise: () => void = () => {}): void {
  branch('when', test, [then, otherwise]);
}

/** A real branch that goes the same way for every pixel of a draw. A per-pixel test is an error. */
export function uniformIf(
  test: Operand<'bool', 1, 'uniform'>,
  then: () => void,
  otherwise: () => void = () => {},
): void {
  branch('uniformIf', test, [then, otherwise]);
}

/** Drops the pixel. */
export function discard(): void {
  const recorder = requireRecorder('`discard`');
  // A jump is often passed straight to `when` as its callback, which puts the author's frame further away.
  recorder.withOrigin(recorder.newOrigin('other'), () => recorder.jump('discard'));
}

/** The second argument of a loop's body. */
export interface LoopControls {
  /** Skips the rest of this iteration. */
  next(this: void): void;
  /** Leaves the loop. */
  exit(this: void): void;
}

interface OpenLoop {
  readonly outerScope: Scope;
  /** Emitted after the loop: the rest of each jump that set out from inside it for a loop further out. */
  readonly afterwards: (() => void)[];
}

const openLoops = new WeakMap<Scope, OpenLoop[]>();

const loopsOf = ({ scope }: Recorder): OpenLoop[] => getOrInsert(openLoops, rootOf(scope), () => []);

/** A loop that stays rolled, with its index at 0, 1, … below `count`. With `Infinity`, only `exit` ends it. */
export function loop<Count extends Index>(
  count: Count,
  body: (index: Vector<ScalarOf<Count, 'i32'> & IntegerScalar, 1, RateOf<Count>>, controls: LoopControls) => void,
): void {
  const recorder = requireRecorder('`loop`');
  const iterations = count === Infinity ? ENDLESS : toInteger(count, 'The count of `loop`');
  checkCallback('loop', body);
  const origin = recorder.newOrigin();
  const loops = loopsOf(recorder);
  const index: Parameter = { op: 'parameter', type: iterations.type, name: 'ijk'[loops.length] ?? 'index' };
  const open: OpenLoop = { outerScope: recorder.scope, afterwards: [] };
  const controls = { next: () => jump(open, 'continue'), exit: () => jump(open, 'break') };
  loops.push(open);
  const block = recorder.record('loop', origin.site, () =>
    refuseResult(body(wrap(index), controls), '`loop`', origin.site, RESULT_FIX),
  );
  loops.pop();
  recorder.withOrigin(origin, () => recorder.loop(iterations, index, block));
  for (const resume of open.afterwards) resume();
}

/** No target can jump out of two loops at once, so a jump to an outer loop sets a flag and leaves one at a time. */
function jump(target: OpenLoop, op: 'break' | 'continue'): void {
  const recorder = requireRecorder('`next` or `exit`');
  const loops = loopsOf(recorder);
  if (!loops.includes(target)) {
    fail(
      'escaped-jump',
      '`next` and `exit` work only inside their own loop, and not from within a `fn`.',
      'Call it in the body of the loop that provided it.',
    );
  }
  const origin = recorder.newOrigin('other');
  const innermost = loops.at(-1)!;
  if (innermost === target) return recorder.withOrigin(origin, () => recorder.jump(op));

  const leaving: LocalVariable = { space: 'local', name: 'leaving', type: BOOL };
  recorder.within(innermost.outerScope, () => recorder.store(leaving, filled(BOOL, 0)));
  recorder.store(leaving, filled(BOOL, 1));
  recorder.withOrigin(origin, () => recorder.jump('break'));
  innermost.afterwards.push(() => {
    const onward = recorder.record('loop', origin.site, () => jump(target, op));
    recorder.withOrigin(origin, () => recorder.branch(recorder.load(leaving), onward));
  });
}
