/** How passes are written. IR is never changed in place, and whatever a rewrite leaves alone stays the same object. */

import { revise, withOperands } from './allocate.js';
import { Builder } from './builder.js';
import { InstructionMap } from './instruction-map.js';
import {
  endsInJump,
  isPrecise,
  isStructured,
  type Block,
  type Instruction,
  type Module,
  type Structured,
  type Value,
} from './instructions.js';

/**
 * Emits whatever should stand in place of `instruction`, and returns the value that replaces its result, if it has
 * one. Its operands are already rewritten and its blocks are not; `original` is the object that analyses know.
 */
export type Rule = (instruction: Instruction, rewriter: Rewriter, original: Instruction) => Value | void;

export class Rewriter extends Builder {
  private readonly replacements = new InstructionMap<Value>();

  constructor(private readonly rule: Rule) {
    super();
  }

  /** The replacement for a value that has already been rewritten. */
  resolve(value: Value): Value {
    return this.replacements.get(value) ?? value;
  }

  /** Emits an instruction as it is, applying the rule inside any blocks that it has. */
  keep(instruction: Instruction): Instruction {
    return isStructured(instruction)
      ? this.keepBlocks(instruction, (block) => this.block(block))
      : this.emit(instruction);
  }

  /** A branch or loop with the rule applied inside it, for the caller to emit in some other form. */
  detach<T extends Structured>(instruction: T): T {
    return revise<Structured>(instruction, { blocks: instruction.blocks.map((block) => this.block(block)) }) as T;
  }

  /** For rules that track state on the way into and out of blocks. */
  keepBlocks(instruction: Structured, rewriteBlock: (block: Block) => Block): Instruction {
    const blocks = instruction.blocks.map(rewriteBlock);
    return this.emit(sameItems(blocks, instruction.blocks) ? instruction : revise(instruction, { blocks }));
  }

  block(block: Block): Block {
    if (block.length === 0) return block;
    const rewritten = this.nested(() => this.splice(block));
    return sameItems(rewritten, block) ? block : rewritten;
  }

  /** Applies the rule to each instruction, emitting into the current block, until that block ends in a jump. */
  splice(block: Block): void {
    for (const original of block) {
      if (endsInJump(this.instructions)) return;
      this.origins = original.origins;
      this.relaxed = original.relaxed === true;
      this.precise = isPrecise(original);
      const result = this.rule(this.withNewOperands(original), this, original);
      if (result && result !== original) this.replacements.set(original, result);
    }
  }

  private withNewOperands(instruction: Instruction): Instruction {
    if (this.replacements.size === 0) return instruction;
    let operands: Value[] | undefined;
    for (let index = 0; index < instruction.operands.length; index++) {
      const replacement = this.replacements.get(instruction.operands[index]!);
      if (replacement) (operands ??= instruction.operands.slice())[index] = replacement;
    }
    return operands ? withOperands(instruction, operands) : instruction;
  }
}

export const rewrite = (body: Block, rule: Rule): Block => new Rewriter(rule).block(body);

/** Applies a pass to the entry point and to each function. */
export function mapBodies(module: Module, pass: (body: Block) => Block): Module {
  const functions = module.functions.map((original) => {
    const body = pass(original.body);
    return body === original.body ? original : { signature: original.signature, body };
  });
  const body = pass(module.body);
  return body === module.body && sameItems(functions, module.functions) ? module : { ...module, functions, body };
}

export const rewriteModule = (module: Module, rule: Rule): Module => mapBodies(module, (body) => rewrite(body, rule));

/** It takes only objects, so that the JavaScript engine compares addresses. */
export function sameItems<T extends object>(a: readonly T[], b: readonly T[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
