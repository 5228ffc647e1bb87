import type { Value } from '@mordant/ir';

export const CALL_ON_PLAIN: unique symbol = Symbol('call on plain values');

/** An imported function, as `evaluate` takes it. */
export interface Evaluable<Args, Result> {
  readonly [CALL_ON_PLAIN]: (args: Args) => Value & { readonly plain?: Result };
}
