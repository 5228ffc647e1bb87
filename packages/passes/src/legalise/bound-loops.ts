import {
  BOOL,
  BUILTINS,
  constant,
  contains,
  I32,
  isEndless,
  isJump,
  isScalar,
  isStatement,
  rewrite,
  scalarOf,
  storedValue,
  variablesStoredIn,
  VOID,
  walk,
  type Apply,
  type Block,
  type Branch,
  type BuiltinName,
  type Instruction,
  type Value,
  type Variable,
} from '@mordant/ir';

const MAX_ITERATIONS = 1024;

/** The scalar locals that have the same known value on every path to a point in the program. */
type Known = Map<Variable, number>;

/**
 * Trip count analysis by simulation: bounds a loop that constants alone bring to an end, whatever its form: `i < 64 &&
 * t < far`, `do … while`, `i++ < n` or `i *= 2`. The loop keeps its tests, which may end it sooner.
 */
export function boundLoops(body: Block): Block {
  if (!contains(body, (instruction) => instruction.op === 'loop' && isEndless(instruction))) return body;
  const everywhere = countAccesses(body);
  return rewrite(body, (instruction, rewriter, original) => {
    const kept = rewriter.keep(instruction);
    if (kept.op !== 'loop' || !isEndless(kept)) return kept;
    const start = constantsAfter(rewriter.instructions.slice(0, -1), variablesStoredIn(kept));
    const inside = countAccesses([original]);
    const isOwn = (variable: Variable): boolean =>
      variable.space === 'local' && everywhere.get(variable) === inside.get(variable)! + Number(start.has(variable));
    const iterations = new Simulation(isOwn).countIterations(kept.blocks[0]!, start);
    if (iterations === undefined) return kept;
    rewriter.instructions.pop();
    return rewriter.loop(constant(I32, [iterations]), kept.index, kept.blocks[0]!);
  });
}

function countAccesses(block: Block): Map<Variable, number> {
  const counts = new Map<Variable, number>();
  walk(block, (access) => {
    if (access.op === 'load' || access.op === 'store')
      counts.set(access.variable, (counts.get(access.variable) ?? 0) + 1);
  });
  return counts;
}

function constantsAfter(block: Block, wanted: ReadonlySet<Variable>): Known {
  const known: Known = new Map();
  const pending = new Set([...wanted].filter(({ type }) => isScalar(type)));
  for (let index = block.length - 1; index >= 0 && pending.size > 0; index--) {
    const writer = block[index]!;
    const value = writer.op === 'store' ? storedValue(writer) : undefined;
    for (const variable of variablesStoredIn(writer))
      if (pending.delete(variable) && value?.op === 'constant') known.set(variable, value.components[0]!);
  }
  return known;
}

const agreed = (a: Known | undefined, b: Known | undefined): Known | undefined =>
  a && b ? new Map([...a].filter(([variable, value]) => b.get(variable) === value)) : (a ?? b);

/** The built-ins that give the same result on every GPU. */
// prettier-ignore
const EXACT = new Set<BuiltinName>([
  'add', 'sub', 'mul', 'shiftLeft', 'shiftRight', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'not', 'and', 'or',
]);

/** Runs a loop on its known values, along every path that it may take. */
class Simulation {
  private readonly values = new Map<Value, number | undefined>();
  private continued: Known | undefined;
  private hasEffect = false;
  /** If an iteration compares no known values, no later iteration can be known to be the last. */
  private hasCompared = false;

  /** `isOwn` is true for a variable that nothing reads after the loop. */
  constructor(private readonly isOwn: (variable: Variable) => boolean) {}

  countIterations(iteration: Block, start: Known): number | undefined {
    let known = new Map(start);
    for (let iterations = 0; iterations <= MAX_ITERATIONS; iterations++) {
      [this.continued, this.hasEffect, this.hasCompared] = [undefined, false, false];
      const after = agreed(this.run(iteration, known), this.continued);
      // A last iteration that only tests need not run.
      if (!after) return iterations + Number(this.hasEffect);
      if (!this.hasCompared) break;
      known = after;
    }
    return undefined;
  }

  /** Returns undefined if no path reaches the end of the block. */
  private run(block: Block, start: Known): Known | undefined {
    let known: Known | undefined = start;
    for (let index = 0; known && index < block.length; index++) known = this.step(block[index]!, known);
    return known;
  }

  private step(instruction: Instruction, known: Known): Known | undefined {
    if (instruction.op === 'if') return this.branch(instruction, known);
    if (instruction.op === 'load') this.values.set(instruction, known.get(instruction.variable));
    else if (instruction.op === 'apply') this.values.set(instruction, this.apply(instruction));
    else if (instruction.op === 'continue') this.continued = agreed(this.continued, known);
    else if (instruction.op === 'store') this.hasEffect ||= !this.isOwn(instruction.variable);
    else if (instruction.op !== 'break') this.hasEffect ||= isStatement(instruction) || instruction.op === 'call';

    if (instruction.type === VOID) for (const variable of variablesStoredIn(instruction)) known.delete(variable);
    if (instruction.op === 'store' && isScalar(instruction.variable.type)) {
      const value = this.valueOf(storedValue(instruction));
      if (value !== undefined) known.set(instruction.variable, value);
    }
    return isJump(instruction) ? undefined : known;
  }

  private branch({ operands, blocks }: Branch, known: Known): Known | undefined {
    const test = this.valueOf(operands[0]!);
    if (test !== undefined) return this.run(blocks[1 - test]!, known);
    // The arm that `a && b` skips stores `a`, which is known there.
    const [ifTrue, ifFalse] = blocks.map((arm, side) => {
      this.assume(operands[0]!, 1 - side);
      return this.run(arm, new Map(known));
    });
    this.assume(operands[0]!, undefined);
    return agreed(ifTrue, ifFalse);
  }

  private assume(test: Value, value: number | undefined): void {
    this.values.set(test, value);
    if (test.op === 'apply' && test.builtin === 'not')
      this.assume(test.operands[0]!, value === undefined ? value : 1 - value);
  }

  private valueOf(value: Value): number | undefined {
    return value.op === 'constant' ? value.components[0] : this.values.get(value);
  }

  private apply({ builtin, operands, type }: Apply): number | undefined {
    const scalar = scalarOf(operands[0]!.type);
    if (!isScalar(type) || !(EXACT.has(builtin) || (builtin === 'div' && scalar !== 'f32'))) return undefined;
    const [a, b] = [this.valueOf(operands[0]!), operands[1] ? this.valueOf(operands[1]) : 0];
    const decisive = builtin === 'and' ? 0 : builtin === 'or' ? 1 : undefined;
    if (decisive !== undefined && (a === decisive || b === decisive)) return decisive;
    if (a === undefined || b === undefined) return undefined;
    this.hasCompared ||= type === BOOL;
    return BUILTINS[builtin].scalars![scalar]!(a, b, 0);
  }
}
