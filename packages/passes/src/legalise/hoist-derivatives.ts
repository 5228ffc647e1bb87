import {
  Builder,
  contains,
  filled,
  isInstruction,
  isSample,
  isStructured,
  needsDerivatives,
  positionOf,
  revise,
  rewrite,
  variablesStoredIn,
  walk,
  type Block,
  type Diagnostic,
  type Instruction,
  type LocalVariable,
  type MovedSample,
  type Structured,
  type Value,
  type Variable,
} from '@mordant/ir';
import { Uniformity, type Divergence } from '../analyses/uniformity.js';
import { refuseEach } from '../checks/findings.js';

/**
 * Moves each instruction that needs derivatives out of non-uniform control flow, to just before that flow. It stays
 * under any uniform branch that it was under. This is the only pass that makes a sample run more often than the author
 * wrote, so it lists what it moved. An instruction that cannot move is an error.
 */
export function hoistDerivatives(body: Block): { body: Block; moved: MovedSample[] } {
  if (!body.some((instruction) => isStructured(instruction) && contains([instruction], needsDerivatives)))
    return { body, moved: [] };

  const { uniformity, preludes, stuck } = planMoves(body);
  refuseEach(stuck, cannotMove);

  const results = new Map<Instruction, LocalVariable>();
  const hoisted = rewrite(body, (instruction, rewriter, original) => {
    preludes.get(original)?.emit(rewriter, (value) => rewriter.resolve(value), results);
    const result = results.get(original);
    return result ? rewriter.load(result) : rewriter.keep(instruction);
  });
  return {
    body: hoisted,
    moved: [...results.keys()]
      .filter(isSample)
      .map((sample) => ({ sample, outOf: uniformity.divergenceAt(sample)!.cause })),
  };
}

/** An instruction that needs derivatives in non-uniform control flow, and the reason why it cannot move out. */
export interface Stuck {
  readonly instruction: Instruction;
  readonly divergence: Divergence;
  readonly anchor: Instruction;
}

export function planMoves(body: Block): {
  uniformity: Uniformity;
  preludes: Map<Instruction, Prelude>;
  stuck: Stuck[];
} {
  const uniformity = new Uniformity(body);
  const preludes = new Map<Instruction, Prelude>();
  const stuck: Stuck[] = [];
  walk(body, (instruction) => {
    const divergence = needsDerivatives(instruction) ? uniformity.divergenceAt(instruction) : undefined;
    if (!divergence) return;
    if (!preludes.has(divergence.region)) preludes.set(divergence.region, new Prelude(divergence.region, uniformity));
    const anchor = preludes.get(divergence.region)!.include(instruction);
    if (anchor) stuck.push({ instruction, divergence, anchor });
  });
  return { uniformity, preludes, stuck };
}

/** What runs before a divergent region: a copy of the values that its derivatives need, and of its uniform branches. */
class Prelude {
  private readonly needed = new Set<Value>();
  /** For each value that cannot be computed before the region, the reason: a loop, or a load of a changed local. */
  private readonly anchors = new Map<Value, Instruction>();
  /** For each instruction, the innermost branch around it that can be copied. */
  private readonly guards = new Map<Value, Instruction | undefined>();
  private readonly changed = new Set<Variable>();

  constructor(
    private readonly region: Structured,
    private readonly uniformity: Uniformity,
  ) {
    this.survey([region], undefined);
  }

  /** Returns what keeps the instruction inside the region, or undefined if it can move. */
  include(instruction: Instruction): Instruction | undefined {
    const pending: (Value | undefined)[] = [instruction];
    while (pending.length > 0) {
      const next = pending.pop();
      if (!next || !isInstruction(next) || !this.guards.has(next) || this.needed.has(next)) continue;
      this.needed.add(next);
      pending.push(this.guards.get(next), ...next.operands);
    }
    return this.anchors.get(instruction);
  }

  /** Samples and derivatives store their results in new locals. Arithmetic is duplicated, and merged again later. */
  emit(builder: Builder, resolve: (value: Value) => Value, results: Map<Instruction, LocalVariable>): void {
    const copies = new Map<Value, Value>();
    const declarations = new Builder();
    const copyBlock = (block: Block): void => {
      for (const instruction of block) {
        const operands = (): Value[] => instruction.operands.map((operand) => copies.get(operand) ?? resolve(operand));
        if (!this.needed.has(instruction)) {
          if (isStructured(instruction)) instruction.blocks.forEach(copyBlock);
        } else if (instruction.op === 'if') {
          builder.emit(
            revise(instruction, {
              operands: operands(),
              blocks: instruction.blocks.map((arm) => builder.nested(() => copyBlock(arm))),
            }),
          );
        } else {
          copies.set(instruction, builder.emit(revise<Instruction>(instruction, { operands: operands() })));
          if (instruction.op !== 'texture' && !needsDerivatives(instruction)) continue;
          const result: LocalVariable = { space: 'local', name: instruction.name ?? 'early', type: instruction.type };
          results.set(instruction, result);
          declarations.store(result, filled(result.type, 0));
          builder.store(result, copies.get(instruction)!);
        }
      }
    };
    const copied = builder.nested(() => copyBlock([this.region]));
    for (const instruction of [...declarations.instructions, ...copied]) builder.emit(instruction);
  }

  private survey(block: Block, guard: Instruction | undefined): void {
    for (const instruction of block) {
      this.guards.set(instruction, guard);
      if (instruction.op === 'store') this.changed.add(instruction.variable);
      if (instruction.op === 'loop') {
        this.anchors.set(instruction.index, instruction);
        for (const variable of variablesStoredIn(instruction)) this.changed.add(variable);
      }
      const isChanged = instruction.op === 'load' && this.changed.has(instruction.variable);
      const anchor = isChanged
        ? instruction
        : instruction.operands.map((operand) => this.anchors.get(operand)).find(Boolean);
      if (anchor) this.anchors.set(instruction, anchor);
      if (!isStructured(instruction)) continue;
      const canCopy = instruction.op === 'if' && !anchor && !this.uniformity.sourceOf(instruction.operands[0]!);
      for (const inner of instruction.blocks) this.survey(inner, canCopy ? instruction : guard);
    }
  }
}

function cannotMove({ instruction, divergence: { region, cause }, anchor }: Stuck): Diagnostic {
  const subject = instruction.op === 'texture' ? `This sample of \`${instruction.texture.name}\`` : 'This derivative';
  const dependence =
    anchor.op === 'load' ? `\`${anchor.variable.name}\`, which changes there` : 'the index of a loop there';
  const parting =
    cause.op === 'loop'
      ? 'Pixels run this loop different numbers of times.'
      : region === cause
        ? 'Pixels diverge at this branch.'
        : 'Pixels leave the loop at different iterations through this branch.';
  const isForeign = instruction.origins[0]?.owner.kind === 'foreign';
  const [byLevel, byGradient] = isForeign ? ['`textureLod`', '`textureGrad`'] : ['`sampleLevel`', '`sampleGrad`'];
  return {
    code: 'divergent-derivative',
    message: `${subject} needs its neighbouring pixels, but not all of them reach it, and it cannot move earlier because it depends on ${dependence}.`,
    position: positionOf(instruction),
    notes: [{ message: parting, position: positionOf(cause) }],
    fix: `Use ${byLevel}, or ${byGradient} with derivatives taken beforehand; or do this before the per-pixel test.`,
  };
}
