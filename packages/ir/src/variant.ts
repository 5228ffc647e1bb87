/** The variants and passes of a shader, and how the compiler asks for one to be recorded. */

import type { RenderState } from '@mordant/format';
import type { Site } from './diagnostics.js';
import type { Module } from './instructions.js';
import type { ByStage } from './stages.js';

/** The stages of one pass. A varying is an output of one and an input of the other at the same location. */
export type Program = ByStage<Module>;

export interface EffectSummary {
  readonly name: string;
  readonly parasitic: boolean;
  readonly masks: readonly string[];
  /** How many toggles it has. Each would double the shaders of a renderer that compiles every permutation. */
  readonly switches: number;
  readonly site: Site;
}

/** The limits on a variant's cost. Where one is left out, only the platform's limit applies. */
export interface Budget {
  /** The most textures that the material binds, not counting the engine's. Default, for a material: 8. */
  readonly textures?: number;
  /** The most samples for one pixel or vertex of any pass, the engine's included. */
  readonly samples?: number;
  /** The most estimated scalar operations for one pixel or vertex of any pass, on its longest path. */
  readonly arithmetic?: number;
  /** The most estimated registers in any stage of any pass. */
  readonly registers?: number;
  /** The largest size of the material's uniform block, in bytes. */
  readonly uniformBytes?: number;
  /** The most variants that one shader may have in the tier. */
  readonly variants?: number;
}

export const BUDGET_KEYS = ['textures', 'samples', 'arithmetic', 'registers', 'uniformBytes', 'variants'] as const;

export interface Variant {
  readonly name: string;
  readonly tier: string;
  readonly options: readonly string[];
  readonly effects: readonly EffectSummary[];
  /** The names of the effects that take their simple form. */
  readonly simplified: readonly string[];
  /** What its material and tier declare. */
  readonly budget: Budget;
}

export interface Pass {
  readonly name: string;
  /** A kernel ignores the render state. */
  readonly state: RenderState;
}

export const MAIN_PASS = 'main';

export interface RecordRequest {
  readonly variant: Variant;
  readonly pass: Pass;
  /** Names of effects to leave out. The channel map stays as it is. */
  readonly without: readonly string[];
  /** Keep the site of every instruction. That is slow, so by default only samples, calls and control flow have one. */
  readonly allSites: boolean;
  /** A loader has instrumented the author's JavaScript conditions, so there is no need to look for unused ones. */
  readonly instrumented: boolean;
}
