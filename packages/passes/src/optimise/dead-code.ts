import {
  changesMemory,
  InstructionSet,
  isInstruction,
  mapBodies,
  rewrite,
  walk,
  type Block,
  type Branch,
  type Instruction,
  type Loop,
  type Module,
  type Signature,
  type Variable,
} from '@mordant/ir';

/** Dead code elimination: removes the values, stores, branches, loops and functions that cannot affect an output. */
export function removeDeadCode(module: Module): Module {
  const swept = mapBodies(module, removeDeadInstructions);
  if (swept.functions.length === 0) return swept;
  const called = new Set<Signature>();
  const noteCalls = (body: Block): void =>
    walk(body, (instruction) => void (instruction.op === 'call' && called.add(instruction.callee)));
  noteCalls(swept.body);
  for (const { signature, body } of swept.functions.toReversed()) if (called.has(signature)) noteCalls(body);
  return called.size === swept.functions.length
    ? swept
    : { ...swept, functions: swept.functions.filter(({ signature }) => called.has(signature)) };
}

/** One sweep removes all dead code, and most bodies are swept several times with no change in between. */
const clean = new WeakSet<Block>();

export function removeDeadInstructions(body: Block): Block {
  if (clean.has(body)) return body;
  const { live, seen } = new Liveness(body);
  const swept =
    live.size === seen
      ? body
      : rewrite(body, (instruction, rewriter, original) =>
          live.has(original) ? rewriter.keep(instruction) : undefined,
        );
  clean.add(swept);
  return swept;
}

/** What is live after a point in the program. */
interface Future {
  /** The locals whose current value may still be read. */
  readonly reads: Set<Variable>;
  /** Whether anything live remains in this iteration of the innermost loop, which a `continue` would skip. */
  hasWork: boolean;
}

interface LoopFutures {
  readonly loop: Loop;
  readonly afterLoop: ReadonlySet<Variable>;
  readonly afterIteration: ReadonlySet<Variable>;
  /** Only a `break` depends on whether its loop is live. */
  hasBreak: boolean;
}

/** Liveness analysis, backwards from the outputs. A loop's end leads to its start, so it repeats to a fixpoint. */
class Liveness {
  readonly live = new InstructionSet();
  /** How many instructions there are. */
  seen = 0;
  private readonly readsOfIteration = new Map<Loop, Set<Variable>>();
  private learnt = false;

  constructor(body: Block) {
    do {
      this.learnt = false;
      this.seen = 0;
      this.block(body, { reads: new Set(), hasWork: false }, undefined);
    } while (this.learnt);
  }

  /** Updates `future` to what is live at the block's start. Returns whether the block holds anything live. */
  private block(block: Block, future: Future, loop: LoopFutures | undefined): boolean {
    let anyLive = false;
    this.seen += block.length;
    for (let position = block.length - 1; position >= 0; position--) {
      const instruction = block[position]!;
      if (!this.isLive(instruction, future, loop)) continue;
      this.live.add(instruction);
      for (const operand of instruction.operands) if (isInstruction(operand)) this.live.add(operand);
      anyLive = future.hasWork = true;
    }
    return anyLive;
  }

  private isLive(instruction: Instruction, future: Future, loop: LoopFutures | undefined): boolean {
    const { reads } = future;
    switch (instruction.op) {
      case 'store':
        if (instruction.variable.space !== 'local') return true;
        return instruction.operands.length === 1 ? reads.delete(instruction.variable) : reads.has(instruction.variable);
      case 'load':
        if (this.live.has(instruction) && instruction.variable.space === 'local') reads.add(instruction.variable);
        return this.live.has(instruction);
      case 'write':
      case 'barrier':
        return true;
      case 'atomic':
        return changesMemory(instruction) || this.live.has(instruction);
      case 'if':
        return this.branch(instruction, future, loop);
      case 'loop':
        return this.loop(instruction, future);
      case 'break':
        loop!.hasBreak = true;
        return this.live.has(loop!.loop) && jumpTo(future, loop!.afterLoop);
      case 'continue':
        return future.hasWork && jumpTo(future, loop!.afterIteration);
      case 'discard':
      case 'return':
        return jumpTo(future, new Set());
      default:
        return this.live.has(instruction);
    }
  }

  private branch({ blocks }: Branch, future: Future, loop: LoopFutures | undefined): boolean {
    const other: Future = { reads: addAll(new Set(), future.reads), hasWork: future.hasWork };
    const firstLive = this.block(blocks[0]!, future, loop);
    const secondLive = this.block(blocks[1]!, other, loop);
    addAll(future.reads, other.reads);
    return firstLive || secondLive;
  }

  private loop(loop: Loop, future: Future): boolean {
    const afterIteration = new Set([...future.reads, ...(this.readsOfIteration.get(loop) ?? [])]);
    const iteration: Future = { reads: new Set(afterIteration), hasWork: false };
    const futures: LoopFutures = { loop, afterLoop: future.reads, afterIteration, hasBreak: false };
    const isLive = this.block(loop.blocks[0]!, iteration, futures);
    this.learnt ||=
      (isLive && futures.hasBreak && !this.live.has(loop)) ||
      [...iteration.reads].some((variable) => !afterIteration.has(variable));
    this.readsOfIteration.set(loop, iteration.reads);
    addAll(future.reads, iteration.reads);
    return isLive;
  }
}

function jumpTo({ reads }: Future, target: ReadonlySet<Variable>): true {
  reads.clear();
  addAll(reads, target);
  return true;
}

function addAll(variables: Set<Variable>, more: ReadonlySet<Variable>): Set<Variable> {
  for (const variable of more) variables.add(variable);
  return variables;
}
