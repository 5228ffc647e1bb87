/** The shape of `mordant.config.ts`. */

import type { AssetBudget, Budget, Placement } from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import type { ProfileOf } from './budgets/platforms.js';
import type { LintName } from './lints/rules.js';
import type { Display } from './post/report.js';

export type SlotKind = 'textures' | 'samplers' | 'buffers';

/** The slots of a target with flat tables that are the engine's to decide. */
export interface SlotRules<Kind extends SlotKind = SlotKind> {
  /** The compiler puts nothing there. */
  readonly reserved?: { readonly [Name in Kind]?: readonly number[] };
  /** By the names in the manifest. Nothing else goes there, even in a pass that lacks the resource. */
  readonly pinned?: { readonly [Name in Kind]?: Readonly<Record<string, number>> };
}

export interface MetalSlotRules extends SlotRules {
  /** The buffer slots of the vertex stage that hold vertex data. Default: the highest that is free. */
  readonly vertexBuffers?: readonly number[];
}

/** The same for the groups and bindings of WebGPU and Vulkan. */
export interface BindingRules {
  readonly reserved?: readonly Placement[];
  readonly pinned?: Readonly<Record<string, Placement>>;
}

/** What decides whether a set of shaders passes, and where their resources go. */
export interface Rules {
  /** Default: all four. */
  readonly targets?: readonly Target[] | undefined;
  /** Default: the smallest platform of each target. */
  readonly profiles?: { readonly [Name in Target]?: ProfileOf<Name> } | undefined;
  readonly slots?:
    { readonly msl?: MetalSlotRules; readonly 'glsl-es'?: SlotRules<'textures' | 'buffers'> } | undefined;
  readonly bindings?: BindingRules | undefined;
  /** By tier, with `*` for all. Where several budgets limit one thing, the strictest holds. */
  readonly budgets?: Readonly<Record<string, Budget & AssetBudget>> | undefined;
  /** What a post chain's bandwidth is worked out for. Default: 1125×2436 at 60 fps, on 34 GB/s. */
  readonly display?: Partial<Display> | undefined;
  /** Default: each is a warning. */
  readonly lints?: { readonly [Name in LintName]?: 'off' | 'warning' | 'error' } | undefined;
}

/** How much a figure may rise over the baseline's: by a number, or by a share such as `5%`. */
export type Allowance = number | `${number}%`;

export type Tolerance = {
  readonly [
    Name in 'samples' | 'slots' | 'uniformBytes' | 'arithmetic' | 'registers' | 'variants' | 'bandwidth'
  ]?: Allowance;
};

/** Paths are relative to the file. */
export interface Config extends Rules {
  /** Modules and folders, for a command that is given none. */
  readonly inputs?: readonly string[];
  /** Glob patterns for files that a folder's search leaves out. */
  readonly exclude?: readonly string[];
  readonly out?: string;
  /** The lock file for all modules. */
  readonly lock?: string;
  /** For `--baseline`. Default: no new sample, slot or bandwidth, 10% for arithmetic and registers, and any rise in the rest. */
  readonly tolerance?: Tolerance;
}

/** Gives a config its type. */
export const defineConfig = (config: Config): Config => config;
