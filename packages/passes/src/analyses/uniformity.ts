/** Uniformity analysis: which values can differ between the pixels of a draw, and which code only some pixels reach. */

import {
  InstructionMap,
  isSample,
  needsDerivatives,
  readsChangingMemory,
  type Block,
  type Instruction,
  type Loop,
  type Parameter,
  type StageVariable,
  type Structured,
  type Value,
  type Variable,
} from '@mordant/ir';

export interface Divergence {
  /** The outermost branch or loop that pixels may pass through differently. */
  readonly region: Structured;
  /** The branch with the per-pixel test, or the loop with the per-pixel count. */
  readonly cause: Structured;
}

interface Control {
  readonly divergence: Divergence | undefined;
  readonly loop: Loop | undefined;
  /** A branch with a per-pixel test between here and the innermost loop. */
  readonly varyingBranch: Structured | undefined;
}

/**
 * At least as cautious as WGSL's analysis, so that Tint accepts whatever this does. In particular a per-pixel `break`
 * or `continue` makes its whole loop divergent.
 */
export class Uniformity {
  private readonly sources = new InstructionMap<Instruction>();
  /** The sources of variables and of loop indices. */
  private readonly heldSources = new Map<Variable | Parameter, Instruction>();
  private readonly divergences = new InstructionMap<Divergence>();
  private readonly unevenLoops = new Map<Loop, Structured>();
  private learnt = false;

  /** `isUniformInput` names the inputs that are the same for all the invocations that matter to the caller. */
  constructor(
    body: Block,
    private readonly isUniformInput: (input: StageVariable) => boolean = () => false,
  ) {
    do {
      this.learnt = false;
      this.visit(body, { divergence: undefined, loop: undefined, varyingBranch: undefined });
    } while (this.learnt);
  }

  /** The cause that makes a value non-uniform: an input, sample, derivative or branch. Undefined if it is uniform. */
  sourceOf(value: Value): Instruction | undefined {
    return value.op === 'parameter' ? this.heldSources.get(value) : this.sources.get(value);
  }

  divergenceAt(instruction: Instruction): Divergence | undefined {
    return this.divergences.get(instruction);
  }

  private visit(block: Block, control: Control): void {
    for (const instruction of block) {
      if (control.divergence) this.divergences.set(instruction, control.divergence);
      const source = this.findSource(instruction);
      if (source) this.sources.set(instruction, source);
      if (instruction.op === 'store')
        this.learn(this.heldSources, instruction.variable, source ?? control.divergence?.cause);
      if (instruction.op === 'break' || instruction.op === 'continue')
        this.learn(this.unevenLoops, control.loop!, control.varyingBranch);
      if (instruction.op === 'if') {
        const inner = source
          ? { ...within(control, instruction, instruction), varyingBranch: control.varyingBranch ?? instruction }
          : control;
        for (const arm of instruction.blocks) this.visit(arm, inner);
      }
      if (instruction.op === 'loop') {
        if (source) this.heldSources.set(instruction.index, source);
        const cause = source ? instruction : this.unevenLoops.get(instruction);
        this.visit(instruction.blocks[0]!, {
          ...(cause ? within(control, instruction, cause) : control),
          loop: instruction,
          varyingBranch: undefined,
        });
      }
    }
  }

  private findSource(instruction: Instruction): Instruction | undefined {
    const { operands } = instruction;
    const stored = instruction.op === 'load' ? this.heldSources.get(instruction.variable) : undefined;
    if (
      instruction.op === 'load' &&
      instruction.variable.space === 'input' &&
      !this.isUniformInput(instruction.variable)
    )
      return instruction;
    if (needsDerivatives(instruction) || isSample(instruction) || readsChangingMemory(instruction)) return instruction;
    if (instruction.op === 'read' && instruction.memory.space === 'image') return instruction;
    for (const operand of operands) {
      const source = this.sourceOf(operand);
      if (source) return source;
    }
    return stored;
  }

  private learn<Key, Fact>(facts: Map<Key, Fact>, key: Key, fact: Fact | undefined): void {
    if (fact === undefined || facts.has(key)) return;
    facts.set(key, fact);
    this.learnt = true;
  }
}

const within = (control: Control, region: Structured, cause: Structured): Control =>
  control.divergence ? control : { ...control, divergence: { region, cause } };
