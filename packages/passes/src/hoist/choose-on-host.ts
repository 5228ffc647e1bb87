import {
  revise,
  rewrite,
  type Block,
  type Branch,
  type Builder,
  type Instruction,
  type ParameterBlock,
  type Value,
  type Variable,
} from '@mordant/ir';
import { ParameterRates } from '../analyses/parameter-rates.js';
import { forwardStores } from '../optimise/forward-stores.js';

type Contents = Map<Variable, Value | undefined>;

/**
 * If-conversion for the host: a `when` whose test and arms depend only on parameters becomes selects, which the packing
 * program can compute. A colour conversion with six branches can then be hoisted out of the shader entirely.
 */
export function chooseOnHost(body: Block, block: ParameterBlock): Block {
  const rates = new ParameterRates(block);
  const known: Contents = new Map();
  const forward = forwardStores(known);
  return rewrite(body, (instruction, rewriter, original) => {
    if (instruction.op === 'if' && !instruction.uniform && rates.isHoistable(instruction.operands[0]!)) {
      const chooser = new Chooser(rewriter, rates, known, (value) => rewriter.resolve(value));
      const chosen: Contents = new Map();
      let succeeded = false;
      const work = rewriter.nested(() => (succeeded = chooser.choose(instruction, instruction.operands[0]!, chosen)));
      if (succeeded) {
        for (const step of work) rewriter.emit(step);
        for (const [variable, value] of chosen) rewriter.store(variable, value!);
        for (const [variable, value] of chosen) known.set(variable, value);
        return undefined;
      }
    }
    const result = forward(instruction, rewriter, original);
    if (result) rates.of(result);
    return result;
  });
}

class Chooser {
  private readonly copies = new Map<Value, Value>();

  constructor(
    private readonly builder: Builder,
    private readonly rates: ParameterRates,
    private readonly before: Contents,
    private readonly resolve: (value: Value) => Value,
  ) {}

  /** Emits both arms, and leaves each variable's final value in `contents`. False if the host could not run them. */
  choose({ blocks, origins }: Branch, test: Value, contents: Contents): boolean {
    const arms = blocks.map(() => new Map(contents));
    if (!blocks.every((arm, index) => arm.every((instruction) => this.run(instruction, arms[index]!)))) return false;
    this.builder.origins = origins.map((origin) => ({ ...origin, standsForBranch: true }));
    for (const variable of new Set(arms.flatMap((arm) => [...arm.keys()]))) {
      const [ifTrue, ifFalse] = arms.map((arm) => this.read(variable, arm));
      if (!ifTrue || !ifFalse || variable.type.kind !== 'vector') return false;
      const value = ifTrue === ifFalse ? ifTrue : this.builder.select(test, ifTrue, ifFalse);
      if (value.op !== 'constant' && !this.rates.isHoistable(value)) return false;
      contents.set(variable, value);
    }
    return true;
  }

  private read(variable: Variable, contents: Contents): Value | undefined {
    return contents.get(variable) ?? this.before.get(variable);
  }

  private run(instruction: Instruction, contents: Contents): boolean {
    const operands = instruction.operands.map((operand) => this.copies.get(operand) ?? this.resolve(operand));
    if (instruction.op === 'if') return !instruction.uniform && this.choose(instruction, operands[0]!, contents);
    if (instruction.op === 'loop') return false;
    if (instruction.op === 'store') {
      contents.set(instruction.variable, operands[0]);
      return instruction.variable.space === 'local' && operands.length === 1;
    }
    const isLocal = instruction.op === 'load' && instruction.variable.space === 'local' && operands.length === 0;
    const copy = isLocal
      ? this.read(instruction.variable, contents)
      : this.builder.emit(revise<Instruction>(instruction, { operands }));
    if (copy) this.copies.set(instruction, copy);
    return copy !== undefined && this.rates.of(copy) !== undefined;
  }
}
