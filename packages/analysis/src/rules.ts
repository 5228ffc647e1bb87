/** What a config may ask of shaders. */

import type { AssetBudget, Budget, Placement } from '@mordant/ir';
import type { PlatformRules } from '@mordant/targets';
import type { Display } from './bandwidth-report.js';
import type { LintName } from './lints/rules.js';

/** The groups and bindings of WebGPU and Vulkan that are the engine's to decide. */
export interface BindingRules {
  readonly reserved?: readonly Placement[];
  readonly pinned?: Readonly<Record<string, Placement>>;
}

/** What decides whether a set of shaders passes, and where their resources go. */
export interface Rules extends PlatformRules {
  readonly bindings?: BindingRules | undefined;
  /** Budgets by tier, with `*` for all tiers. Where several budgets limit one thing, the strictest holds. */
  readonly budgets?: Readonly<Record<string, Budget & AssetBudget>> | undefined;
  /** The display for which a post chain's bandwidth is estimated. Default: 1125×2436 at 60 fps, on 34 GB/s. */
  readonly display?: Partial<Display> | undefined;
  /** The severity of each lint. By default, each is a warning. */
  readonly lints?: { readonly [Name in LintName]?: 'off' | 'warning' | 'error' } | undefined;
}

/** How much a figure may rise over the baseline's: by a number, or by a share such as `5%`. */
export type Allowance = number | `${number}%`;

/** How much each figure may rise over the baseline. */
export type Tolerance = {
  readonly [
    Name in 'samples' | 'slots' | 'uniformBytes' | 'arithmetic' | 'registers' | 'variants' | 'bandwidth'
  ]?: Allowance;
};
