import {
  append,
  canBePrecise,
  isInstruction,
  revise,
  rewrite,
  walk,
  type Block,
  type Store,
  type Value,
  type Variable,
} from '@mordant/ir';

/** Marks the arithmetic on floats that gives these variables their values, through whatever other variables it passes. */
export function propagatePrecise(body: Block, variables: ReadonlySet<Variable>): Block {
  if (variables.size === 0) return body;
  const sources = findSources(body, variables);
  return rewrite(body, (instruction, rewriter, original) =>
    instruction.op === 'apply' && canBePrecise(instruction) && sources.has(original)
      ? rewriter.emit(revise(instruction, { precise: true }))
      : rewriter.keep(instruction),
  );
}

function findSources(body: Block, variables: ReadonlySet<Variable>): Set<Value> {
  const pending = new Map<Variable, Store[]>();
  walk(body, (store) => {
    if (store.op !== 'store') return;
    append(pending, store.variable, store);
  });
  const sources = new Set<Value>();
  const follow = (variable: Variable): void => {
    for (const store of pending.get(variable) ?? []) sources.add(store);
    pending.delete(variable);
  };
  variables.forEach(follow);
  for (const source of sources) {
    if (source.op === 'load') follow(source.variable);
    if (isInstruction(source)) for (const operand of source.operands) sources.add(operand);
  }
  return sources;
}
