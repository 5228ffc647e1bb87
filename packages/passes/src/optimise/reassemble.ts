/** Reverses two things that other compilers do, so that imported code reads well. Neither pass changes what runs. */

import {
  append,
  componentCount,
  contains,
  rewrite,
  storedValue,
  walk,
  type Block,
  type Builder,
  type Store,
  type Value,
  type Variable,
} from '@mordant/ir';

/** `vec4(v.x, v.y, v.z, 1)` becomes `vec4(v, 1)`. */
export function joinComponents(body: Block): Block {
  return rewrite(body, (instruction, rewriter) => {
    if (instruction.op !== 'construct' || instruction.type.kind !== 'vector') return rewriter.keep(instruction);
    const runs: { vector: Value; parts: Value[]; components: number[] }[] = [];
    for (const part of instruction.operands) {
      const isComponent = part.op === 'extract' && part.operands[0]!.type.kind === 'vector';
      const vector = isComponent ? part.operands[0]! : part;
      if (!isComponent || runs.at(-1)?.vector !== vector || runs.at(-1)!.components.length === 0)
        runs.push({ vector, parts: [], components: [] });
      runs.at(-1)!.parts.push(part);
      if (isComponent) runs.at(-1)!.components.push(part.index);
    }
    if (runs.length === instruction.operands.length || runs.length === 1) return rewriter.emit(instruction);
    const parts = runs.map((run) =>
      run.parts.length === 1 ? run.parts[0]! : take(rewriter, run.vector, run.components),
    );
    const result = rewriter.construct(instruction.type, parts);
    rewriter.name(result, instruction.name);
    return result;
  });
}

function take(builder: Builder, vector: Value, components: readonly number[]): Value {
  const isWhole =
    components.length === componentCount(vector.type) && components.every((component, index) => component === index);
  return isWhole ? vector : builder.swizzle(vector, components);
}

/** glslang copies a constant array to a local wherever it is indexed, even in a loop. */
export function liftTables(body: Block): Block {
  const stores = new Map<Variable, Store[]>();
  walk(body, (store) => {
    if (store.op !== 'store' || store.variable.space !== 'local' || store.variable.type.kind === 'vector') return;
    append(stores, store.variable, store);
  });
  const tables = new Set<Value>(
    [...stores.values()].filter((all) => all.length === 1 && storedValue(all[0]!).op === 'constant').flat(),
  );
  if (
    !contains(body, (instruction) => instruction.op === 'loop' && contains([instruction], (inner) => tables.has(inner)))
  )
    return body;
  return [
    ...(tables as Set<Store>),
    ...rewrite(body, (instruction, rewriter, original) =>
      tables.has(original) ? undefined : rewriter.keep(instruction),
    ),
  ];
}
