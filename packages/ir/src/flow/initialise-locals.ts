import { Builder } from '../builder.js';
import { filled } from '../constants.js';
import type { Block } from '../instructions.js';
import type { Variable } from '../resources.js';
import { walk } from '../walk.js';

/**
 * Initialises every local to zero. Other languages may read one before writing it, and replacing a jump with a flag
 * creates paths that appear to do so. Dead code elimination then drops all but the stores that such paths need.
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
