import {
  BUILTINS,
  constant,
  contains,
  filled,
  I32,
  isEndless,
  isFilledWith,
  isInstruction,
  isScalar,
  isStatement,
  isStructured,
  jumpsOut,
  MIRRORS,
  NUMBER_MATH,
  OPPOSITES,
  readsChangingMemory,
  rewrite,
  scalarOf,
  storedValue,
  variablesStoredIn,
  type Block,
  type Branch,
  type Builder,
  type Comparison,
  type Instruction,
  type Loop,
  type Parameter,
  type Store,
  type Value,
} from '@mordant/ir';

/** A loop of constants is counted by running its counter. */
const MAX_SIMULATED_ITERATIONS = 65_536;

/** `while (counter ⋚ limit) { …; counter += stride; }` */
interface Induction {
  readonly exit: Branch;
  readonly comparison: Comparison;
  readonly limit: Value;
  readonly step: Store;
  readonly stride: number;
}

/**
 * Induction variable analysis: the `for` and `while` loops of other languages arrive as endless loops with a test, and
 * this gives them a count. Budgets and proofs then know their bounds, and their indices have ranges.
 */
export function countLoops(body: Block): Block {
  if (!contains(body, (instruction) => instruction.op === 'loop' && isEndless(instruction))) return body;
  return rewrite(body, (instruction, rewriter) => {
    const kept = rewriter.keep(instruction);
    if (kept.op !== 'loop' || !isEndless(kept)) return kept;
    const invariants = invariantsOf(kept);
    const induction = findInduction(kept, invariants.holds);
    if (!induction) return kept;
    rewriter.instructions.pop();
    for (const moved of invariants.moved) rewriter.emit(moved);
    const iteration = kept.blocks[0]!.filter((inner) => !invariants.moved.has(inner));
    return emitCounted(rewriter, kept, iteration, induction);
  });
}

/** The code before the first branch runs at least once, so its loop-invariant part may move before the loop. */
function invariantsOf(loop: Loop): { moved: Set<Instruction>; holds: (value: Value) => boolean } {
  const iteration = loop.blocks[0]!;
  const [inside, changing, moved] = [new Set<Value>(iteration), variablesStoredIn(loop), new Set<Instruction>()];
  const holds = (value: Value): boolean => !isInstruction(value) || !inside.has(value) || moved.has(value);
  for (const instruction of iteration.slice(0, iteration.findIndex(isStructured))) {
    const changes =
      isStatement(instruction) ||
      readsChangingMemory(instruction) ||
      (instruction.op === 'load' && changing.has(instruction.variable));
    if (!changes && instruction.operands.every(holds)) moved.add(instruction);
  }
  return { moved, holds };
}

function findInduction(
  { blocks: [iteration = []] }: Loop,
  isInvariant: (value: Value) => boolean,
): Induction | undefined {
  const exit = iteration.find(isStructured);
  if (exit?.op !== 'if' || iteration.some((instruction) => jumpsOut(instruction, 'continue'))) return undefined;
  let goesOnIf = exit.blocks[1]!.at(-1)?.op === 'break';
  if (exit.blocks[Number(goesOnIf)]!.at(-1)?.op !== 'break' || exit.blocks[Number(!goesOnIf)]!.length > 0)
    return undefined;
  let test = exit.operands[0]!;
  for (; test.op === 'apply' && test.builtin === 'not'; test = test.operands[0]!) goesOnIf = !goesOnIf;
  if (test.op !== 'apply' || !(test.builtin in OPPOSITES)) return undefined;

  const stated = goesOnIf ? (test.builtin as Comparison) : OPPOSITES[test.builtin as Comparison];
  const isMirrored = isInvariant(test.operands[0]!);
  const [counter, limit] = (isMirrored ? test.operands.toReversed() : test.operands) as [Value, Value];
  if (counter.op !== 'load' || !isScalar(counter.variable.type) || !isInvariant(limit)) return undefined;
  // A value loaded before the loop is no counter: it stays the same when its variable changes.
  if (isInvariant(counter)) return undefined;
  const [step, another] = iteration.filter((statement) => variablesStoredIn(statement).has(counter.variable));
  if (step?.op !== 'store' || another || iteration.indexOf(step) < iteration.indexOf(exit)) return undefined;
  const stride = strideOf(step, iteration);
  return stride ? { exit, comparison: isMirrored ? MIRRORS[stated] : stated, limit, step, stride } : undefined;
}

function strideOf(step: Store, iteration: Block): number | undefined {
  const next = storedValue(step);
  if (next.op !== 'apply' || (next.builtin !== 'add' && next.builtin !== 'sub')) return undefined;
  const [current, amount] = next.operands;
  const isCounter = current?.op === 'load' && current.variable === step.variable && iteration.includes(current);
  if (!isCounter || amount?.op !== 'constant') return undefined;
  return next.builtin === 'add' ? amount.components[0]! : -amount.components[0]!;
}

function emitCounted(builder: Builder, loop: Loop, iteration: Block, induction: Induction): void {
  const { exit, step } = induction;
  const writer = builder.instructions.findLast((earlier) => variablesStoredIn(earlier).has(step.variable));
  const start = writer?.op === 'store' ? storedValue(writer) : builder.load(step.variable);
  const iterations = simulateIterations(start, induction) ?? computeIterations(builder, start, induction);
  if (!iterations) return builder.loop(loop.operands[0]!, loop.index, iteration);

  // If the last, failing test has side effects, it stays in the loop and takes one more iteration.
  const isBare = exit.blocks.flat().length === 1 && iteration.find(isStatement) === exit;
  const count = isBare
    ? iterations
    : builder.apply('add', builder.apply('max', iterations, filled(iterations.type, 0)), filled(iterations.type, 1));
  const index: Parameter = { op: 'parameter', type: count.type, name: step.variable.name };
  let isIndexed = scalarOf(start.type) !== 'f32';
  const counted = rewrite(iteration, (instruction, rewriter, original) => {
    if (original === step) isIndexed = false;
    if (original === exit && isBare) return undefined;
    if (!isIndexed || instruction.op !== 'load' || instruction.variable !== step.variable)
      return rewriter.keep(instruction);
    const distance = rewriter.apply('mul', index, filled(index.type, Math.abs(induction.stride)));
    return rewriter.apply(induction.stride > 0 ? 'add' : 'sub', start, distance);
  });
  return builder.loop(count, index, counted);
}

function simulateIterations(start: Value, { comparison, limit, stride }: Induction): Value | undefined {
  if (start.op !== 'constant' || limit.op !== 'constant') return undefined;
  const scalar = scalarOf(start.type);
  const goesOn = BUILTINS[comparison].scalars![scalar]!;
  let counter = start.components[0]!;
  for (let iterations = 0; iterations <= MAX_SIMULATED_ITERATIONS; iterations++) {
    if (!goesOn(counter, limit.components[0]!, 0)) return constant(scalar === 'f32' ? I32 : start.type, [iterations]);
    counter = NUMBER_MATH.apply('add', scalar, counter, stride);
  }
  return undefined;
}

/** The trip count of an integer counter that moves towards its limit in steps of one. */
function computeIterations(
  builder: Builder,
  start: Value,
  { comparison, limit, stride }: Induction,
): Value | undefined {
  const towards: readonly Comparison[] = stride === 1 ? ['lt', 'le'] : stride === -1 ? ['gt', 'ge'] : [];
  if (scalarOf(start.type) === 'f32' || !towards.includes(comparison)) return undefined;
  const [low, high] = stride === 1 ? [start, limit] : [limit, start];
  const end = comparison === towards[0] ? high : builder.apply('add', high, filled(high.type, 1));
  return isFilledWith(low, 0) ? end : builder.apply('sub', builder.apply('max', end, low), low);
}
