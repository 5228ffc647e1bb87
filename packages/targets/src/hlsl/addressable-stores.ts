/**
 * FXC cannot store through a computed index into a local vector, a matrix, or an array inside a struct. It tries to
 * unroll the loops around the store until the index is a constant, and fails under `[loop]` (errors X3500 and X3531).
 * Such a store becomes a store of the enclosing value, with that one part replaced.
 */

import {
  componentCount,
  constant,
  filled,
  indicesBelow,
  pathOf,
  rewriteModule,
  scalarOf,
  storedValue,
  typeAtPath,
  vectorType,
  type Builder,
  type LocalVariable,
  type Module,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';

export function makeStoresAddressable(module: Module): Module {
  return rewriteModule(module, (store, rewriter) => {
    if (store.op !== 'store' || isAddressable(store.variable.type, pathOf(store))) return rewriter.keep(store);
    return storeEnclosing(rewriter, store.variable, pathOf(store), storedValue(store));
  });
}

function isAddressable(root: Type, path: readonly Value[]): boolean {
  const kinds = path.map((_, depth) => typeAtPath(root, path.slice(0, depth)).kind);
  return path.every(
    (index, depth) => index.op === 'constant' || kinds.slice(0, depth + 1).every((kind) => kind === 'array'),
  );
}

function storeEnclosing(builder: Builder, variable: Variable, path: readonly Value[], value: Value): void {
  if (isAddressable(variable.type, path)) return builder.store(variable, value, path);
  const outer = path.slice(0, -1);
  storeEnclosing(builder, variable, outer, withPart(builder, builder.load(variable, outer), path.at(-1)!, value));
}

function withPart(builder: Builder, whole: Value, index: Value, part: Value): Value {
  const { type } = whole;
  if (index.op !== 'constant' && type.kind === 'vector') {
    const positions = constant(vectorType(scalarOf(index.type), type.size), indicesBelow(type.size));
    const isChosen = builder.apply('eq', builder.splat(index, type.size), positions);
    return builder.apply('select', isChosen, builder.splat(part, type.size), whole);
  }
  if (index.op !== 'constant' && type.kind === 'matrix') {
    const columns = builder.parts(whole).map((column, position) => {
      const isChosen = builder.apply('eq', index, filled(index.type, position));
      return builder.apply('select', builder.splat(isChosen, componentCount(part.type)), part, column);
    });
    return builder.construct(type, columns);
  }
  const copy: LocalVariable = { space: 'local', name: 'copy', type };
  builder.store(copy, whole);
  builder.store(copy, part, [index]);
  return builder.load(copy);
}
