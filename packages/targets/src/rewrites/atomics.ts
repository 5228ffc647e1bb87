/** Languages differ on whether an atomic is a type or an operation. */

import {
  atomicMemoryOf,
  atomicValues,
  filled,
  pathOf,
  rewriteModule,
  storedValue,
  type Atomic,
  type Module,
} from '@mordant/ir';

/** For WGSL and MSL, in which memory of an atomic type has no plain read or write. */
export function accessAtomically(module: Module): Module {
  const memories = atomicMemoryOf(module);
  if (memories.size === 0) return module;
  return rewriteModule(module, (access, rewriter) => {
    if ((access.op !== 'read' && access.op !== 'write') || !memories.has(access.memory)) return rewriter.keep(access);
    const memory = access.memory as Atomic['memory'];
    if (access.op === 'write') return rewriter.atomic('store', memory, pathOf(access), [storedValue(access)]);
    const value = rewriter.atomic('load', memory, pathOf(access), []);
    rewriter.name(value, access.name);
    return value;
  });
}

/** For GLSL and HLSL, which have no atomic load, store or subtraction. */
export function reduceAtomics(module: Module): Module {
  if (atomicMemoryOf(module).size === 0) return module;
  return rewriteModule(module, (atomic, rewriter) => {
    if (atomic.op !== 'atomic') return rewriter.keep(atomic);
    const { operation, memory, type } = atomic;
    const [path, values] = [pathOf(atomic), atomicValues(atomic)];
    if (operation === 'store') return void rewriter.atomic('exchange', memory, path, values);
    if (operation !== 'load' && operation !== 'sub') return rewriter.keep(atomic);
    const zero = filled(type, 0);
    const before =
      operation === 'load'
        ? rewriter.atomic('or', memory, path, [zero])
        : rewriter.atomic('add', memory, path, [rewriter.apply('sub', zero, values[0]!)]);
    rewriter.name(before, atomic.name);
    return before;
  });
}
