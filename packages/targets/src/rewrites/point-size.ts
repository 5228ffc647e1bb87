import { isFilledWith, rewriteModule, storedValue, type Module } from '@mordant/ir';

/** For a target whose points always cover one pixel. Any other size stays, and is then refused by name. */
export function dropUnitPointSize(module: Module): Module {
  return rewriteModule(module, (store, rewriter) => {
    const isSize = store.op === 'store' && store.variable.space === 'output' && store.variable.slot === 'pointSize';
    return isSize && isFilledWith(storedValue(store), 1) ? undefined : rewriter.keep(store);
  });
}
