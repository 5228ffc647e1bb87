import {
  bodiesOf,
  isStructured,
  MAX_NESTING,
  positionOf,
  ShaderError,
  type Block,
  type Instruction,
  type Module,
} from '@mordant/ir';

/** The DSL limits the nesting that an author writes, but inlining and guards can make it deeper. */
export function checkNesting(module: Module): void {
  for (const body of bodiesOf(module)) checkBlock(body, 1);
}

function checkBlock(block: Block, depth: number): void {
  for (const instruction of block) {
    if (!isStructured(instruction)) continue;
    if (depth > MAX_NESTING) throw tooDeep(instruction);
    for (const inner of instruction.blocks) checkBlock(inner, depth + 1);
  }
}

const tooDeep = (instruction: Instruction): ShaderError =>
  new ShaderError({
    code: 'too-deep',
    message: `With its functions inlined and each \`next\` guarded, this shader nests more than ${MAX_NESTING} deep here.`,
    position: positionOf(instruction),
    fix: 'Join tests with `and` or `or`, or use `select`.',
  });
