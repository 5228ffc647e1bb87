import { hostValueAt, rewriteModule, storedValue, type Instruction, type Module } from '@mordant/ir';
import { removeDeadCode } from '../optimise/dead-code.js';

function givesBack(store: Instruction): boolean {
  const name = hostValueAt(store);
  if (store.op !== 'store' || name === undefined) return false;
  const stored = storedValue(store);
  return stored.op === 'load' && stored.operands.length === 0 && hostValueAt(stored) === name;
}

/** A host has its own vertex still, so the vertex stage need give back only what it changes. Each output is stored once. */
export const dropUnchanged = (vertex: Module): Module =>
  removeDeadCode(
    rewriteModule(vertex, (instruction, rewriter) => (givesBack(instruction) ? undefined : rewriter.keep(instruction))),
  );
