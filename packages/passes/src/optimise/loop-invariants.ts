import {
  contains,
  isInstruction,
  isJump,
  isStructured,
  needsDerivatives,
  readsChangingMemory,
  revise,
  rewrite,
  scalarOf,
  variablesStoredIn,
  type Block,
  type Instruction,
  type Loop,
  type Value,
} from '@mordant/ir';
import { costOf } from '../analyses/parameter-rates.js';

/**
 * Loop-invariant code motion. Work under a branch stays there, since the branch may rarely be taken. A sample moves
 * only if the loop is sure to reach it.
 */
export function hoistLoopInvariants(body: Block): Block {
  if (!contains(body, ({ op }) => op === 'loop')) return body;
  return rewrite(body, (instruction, rewriter) => {
    if (instruction.op !== 'loop') return rewriter.keep(instruction);
    const iteration = rewriter.block(instruction.blocks[0]!);
    const moving = findMovable(instruction, iteration);
    for (const inner of iteration) if (moving.has(inner)) rewriter.emit(inner);
    const rest = moving.size === 0 ? iteration : iteration.filter((inner) => !moving.has(inner));
    return rewriter.emit(rest === instruction.blocks[0] ? instruction : revise(instruction, { blocks: [rest] }));
  });
}

function findMovable(loop: Loop, iteration: Block): Set<Value> {
  const changing = variablesStoredIn(loop);
  const [count] = loop.operands;
  const variant = new Set<Value>([loop.index]);
  const moving = new Set<Value>();
  let isCertain = count?.op === 'constant' && count.components[0]! > 0;
  for (const instruction of iteration) {
    const stays =
      isStructured(instruction) ||
      isJump(instruction) ||
      instruction.op === 'store' ||
      readsChangingMemory(instruction) ||
      (instruction.op === 'load' && changing.has(instruction.variable)) ||
      (!isCertain && mustNotRunEarly(instruction)) ||
      instruction.operands.some((operand) => variant.has(operand));
    if (stays) variant.add(instruction);
    else if (costOf(instruction) > 0 || isCostly(instruction)) moving.add(instruction);
    isCertain &&= !contains([instruction], isJump);
  }
  // Loads and swizzles cost nothing inside the loop, so they move only with an instruction that needs them.
  for (const value of moving) if (isInstruction(value)) for (const operand of value.operands) moving.add(operand);
  return iteration.some((instruction) => moving.has(instruction)) ? moving : new Set();
}

const isCostly = ({ op }: Instruction): boolean => op === 'call' || op === 'texture' || op === 'read';

/** A sample or a read would run more often, a call may loop for long, and a test may have kept a divisor from zero. */
function mustNotRunEarly(instruction: Instruction): boolean {
  const divides =
    instruction.op === 'apply' &&
    ['div', 'rem', 'mod'].includes(instruction.builtin) &&
    scalarOf(instruction.type) !== 'f32';
  return divides || isCostly(instruction) || needsDerivatives(instruction);
}
