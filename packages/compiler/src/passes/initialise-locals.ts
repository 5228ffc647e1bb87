import { Builder, filled, walk, type Block, type Variable } from '@mordant/ir';

/**
 * Sets every local to zero at the start. Turning a jump into a flag opens paths on which a local seems to be read
 * before it is written; dead-code removal then drops all but the stores that those paths need.
 */
export function initialiseLocals(body: Block): Block {
  const locals = new Set<Variable>();
  walk(body, (instruction) => {
    if (instruction.op === 'store' && instruction.variable.space === 'local') locals.add(instruction.variable);
  });
  const builder = new Builder();
  for (const local of locals) builder.store(local, filled(local.type, 0));
  return [...builder.instructions, ...body];
}
