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
  /** How many toggles it has. Each would double the shaders of a renderer that makes one for each combination. */
  readonly switches: number;
  readonly site: Site;
}

/** The most that a variant may take. What is left out has no limit but the platform's. */
export interface Budget {
  /** That the material binds, without the engine's. Default, for a material: 8. */
  readonly textures?: number;
  /** For one pixel or vertex of any pass, the engine's included. */
  readonly samples?: number;
  /** Scalar operations for one pixel or vertex of any pass, on its longest path. An estimate. */
  readonly arithmetic?: number;
  /** Of any stage of any pass. An estimate. */
  readonly registers?: number;
  /** Of the material's block. */
  readonly uniformBytes?: number;
  /** That one shader has in the tier. */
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
  /** It means nothing to a kernel. */
  readonly state: RenderState;
}

export const MAIN_PASS = 'main';

/** It draws into a shadow map. All other passes draw into the picture, in order, and share its depth buffer. */
export const SHADOW_PASS = 'shadow';

export interface RecordRequest {
  readonly variant: Variant;
  readonly pass: Pass;
  /** Names of effects to leave out. The channel map stays as it is. */
  readonly without: readonly string[];
  /** Keep the site of every instruction. That is slow, so by default only samples, calls and control flow have one. */
  readonly allSites: boolean;
  /** A loader has instrumented every JavaScript condition in the author's code, so an unused condition is no sign of one. */
  readonly instrumented: boolean;
}
