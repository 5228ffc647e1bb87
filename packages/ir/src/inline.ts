import { revise, withOperands } from './allocate.js';
import type { Builder } from './builder.js';
import { filled } from './constants.js';
import { ShaderError } from './diagnostics.js';
import { InstructionMap } from './instruction-map.js';
import {
  positionOf,
  type Block,
  type Call,
  type Instruction,
  type Module,
  type Origin,
  type ShaderFunction,
  type Signature,
  type Value,
} from './instructions.js';
import { MAX_INSTRUCTIONS } from './limits.js';
import type { Variable } from './resources.js';
import { rewrite } from './rewrite.js';
import { VOID } from './types.js';

/** Replaces calls with copies of the functions that `chooses` picks. It sees each body with its own calls expanded. */
export function inlineFunctions(module: Module, chooses: (body: Block, signature: Signature) => boolean): Module {
  if (module.functions.length === 0) return module;
  const inliner = new Inliner();
  const functions: ShaderFunction[] = [];
  for (const { signature, body: original } of module.functions) {
    const body = inliner.expandCalls(original);
    if (chooses(body, signature)) inliner.chosen.set(signature, body);
    else functions.push({ signature, body });
  }
  return { ...module, functions, body: inliner.expandCalls(module.body) };
}

class Inliner {
  readonly chosen = new Map<Signature, Block>();
  private copied = 0;

  expandCalls(body: Block): Block {
    if (this.chosen.size === 0) return body;
    return rewrite(body, (instruction, rewriter) => {
      const callee = instruction.op === 'call' ? this.chosen.get(instruction.callee) : undefined;
      return instruction.op === 'call' && callee
        ? this.copy(instruction, callee, rewriter)
        : rewriter.keep(instruction);
    });
  }

  private copy(call: Call, body: Block, builder: Builder): Value | undefined {
    const copies = new InstructionMap<Instruction>();
    const parameters = new Map<Value, Value>(
      call.callee.parameters.map((parameter, index) => [parameter, call.operands[index]!]),
    );
    const resolve = (value: Value): Value =>
      (value.op === 'parameter' ? parameters.get(value) : copies.get(value)) ?? value;
    const locals = new Map<Variable, Variable>();
    // A function that always discards returns nothing, and nothing after the call runs.
    let result: Value | undefined = call.type === VOID ? undefined : filled(call.type, 0);

    const copyOne = (original: Instruction): Instruction => {
      const copy = withOperands(original, original.operands.map(resolve), atCallSite(original.origins, call));
      if (copy.op === 'if') return revise(copy, { blocks: copy.blocks.map(copyBlock) });
      if (copy.op === 'loop') {
        const index = { ...copy.index };
        parameters.set(copy.index, index);
        return revise(copy, { index, blocks: copy.blocks.map(copyBlock) });
      }
      if ((copy.op !== 'load' && copy.op !== 'store') || copy.variable.space !== 'local') return copy;
      if (!locals.has(copy.variable)) locals.set(copy.variable, { ...copy.variable });
      return revise(copy, { variable: locals.get(copy.variable)! });
    };

    const copyBlock = (block: Block): Instruction[] =>
      block.map((original) => {
        if (++this.copied > MAX_INSTRUCTIONS) throw tooLarge(call);
        const copy = copyOne(original);
        copies.set(original, copy);
        return copy;
      });

    for (const instruction of copyBlock(body)) {
      if (instruction.op === 'return') result = instruction.operands[0];
      else builder.emit(instruction);
    }
    return result;
  }
}

/** The work belongs to the caller, and each inlined copy of a sample counts as a separate sample. */
function atCallSite([inner]: readonly Origin[], { origins }: Call): readonly Origin[] {
  const [outer] = origins;
  if (!outer || !inner?.site) return origins;
  const { id, ...caller } = outer;
  return [{ ...caller, site: inner.site, ...(inner.id !== undefined && { id: `${id}/${inner.id}` }) }];
}

const tooLarge = (call: Call): ShaderError =>
  new ShaderError({
    code: 'too-large',
    message: `Inlining \`${call.callee.name}\` takes this stage past ${MAX_INSTRUCTIONS} operations.`,
    position: positionOf(call),
    fix: 'Call it from a `loop`, or pass in what it samples and reads so that it stays a function.',
  });
