import type { BuiltVariant, Diagnostic } from '@mordant/ir';

/** A figure that is over its limit. The driver measures other builds in the same way, to say which effects to leave out. */
export interface Excess {
  readonly diagnostic: Diagnostic;
  readonly limit: number;
  measure(this: void, built: BuiltVariant): number;
}
