import type { Params } from '@mordant/dsl/public';

/**
 * Leaves out the parameters that the chosen options give nothing to do, so that artists see no dead control. The type
 * keeps them all: each is read only under the option that needs it.
 */
export function neededParams<P extends Params>(params: P, isNeeded: { readonly [Name in keyof P]?: unknown }): P {
  return Object.fromEntries(Object.entries(params).filter(([name]) => !(name in isNeeded) || isNeeded[name])) as P;
}
