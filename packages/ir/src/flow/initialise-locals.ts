import { Builder } from '../builder.js';
import { filled } from '../constants.js';
import type { Block } from '../instructions.js';
import type { Variable } from '../resources.js';
import { walk } from '../walk.js';

/**
 * Sets every local to zero at the start. Other languages need not write one before they read it, and turning a jump into
 * a flag opens paths that seem not to. Dead-code removal then drops all but the stores that such paths need.
 */
export function initialiseLocals(body: Block): Block {
  const locals = new Set<Variable>();
  walk(body, (access) => {
    if ((access.op === 'store' || access.op === 'load') && access.variable.space === 'local')
      locals.add(access.variable);
  });
  const builder = new Builder();
  for (const local of locals) builder.store(local, filled(local.type, 0));
  return [...builder.instructions, ...body];
}
