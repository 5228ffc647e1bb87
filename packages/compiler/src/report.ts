/** The shape of `mordant report --json`. */

import { positionOf, type Diagnostic, type Origin, type SourcePosition } from '@mordant/ir';
import type { MaskChannel, ShaderManifest, Stage, Target } from '@mordant/runtime';

export const REPORT_FORMAT_VERSION = 1;

export interface Report {
  readonly formatVersion: number;
  readonly ok: boolean;
  readonly shaders: readonly ShaderReport[];
  readonly diagnostics: readonly Diagnostic[];
  /** What is probably a mistake, but does not stop the build. */
  readonly warnings: readonly Diagnostic[];
}

export interface ShaderReport {
  readonly name: string;
  readonly kind: ShaderManifest['kind'];
  readonly masks: readonly MaskChannel[];
  /** How many variants it would take to have one for each setting of the effects' switches. */
  readonly combinations: number;
  /** Those that compiled, whether or not they kept to their budgets. */
  readonly variants: readonly VariantReport[];
}

export interface VariantReport {
  readonly name: string;
  /** Over all passes and stages, without the engine's. */
  readonly materialTextures: number;
  /** Null for a shader that is not a material. */
  readonly textureBudget: number | null;
  readonly textures: readonly TextureReport[];
  /** What one pixel of the main pass executes, the engine's samples included. `max` is null where no bound is known. */
  readonly samples: { readonly min: number; readonly max: number | null };
  readonly uniformBytes: number;
  readonly platforms: readonly PlatformReport[];
  readonly proofs: readonly ProofReport[];
  /** What the packing program computes in the shader's place. */
  readonly hoisted: readonly HoistedReport[];
  /** Every `when` that is still a branch. */
  readonly branches: readonly BranchReport[];
  /** Samples that were moved out of per-pixel control flow, and so run for every pixel. */
  readonly movedSamples: readonly MovedSampleReport[];
}

export interface TextureReport {
  readonly name: string;
  readonly owner: 'material' | 'engine';
  /** The effects, base or engine whose code reads it. */
  readonly broughtBy: readonly string[];
  /** Its first read. */
  readonly position: SourcePosition | undefined;
}

export type LimitName = 'textures' | 'samplers' | 'buffers' | 'blockBytes' | 'varyings' | 'attributes' | 'colorTargets';

export interface PlatformReport {
  readonly target: Target;
  readonly platform: string;
  /** The most that any one stage of any pass uses. `limit` is null where the platform has none. */
  readonly limits: Readonly<Record<LimitName, { readonly used: number; readonly limit: number | null }>>;
}

export interface ProofReport {
  readonly effect: string;
  readonly holds: boolean;
  /** The samples that the effect reuses. None means that it reads no texture, or that the claim fails. */
  readonly witnesses: readonly Witness[];
}

export interface Witness {
  readonly texture: string;
  readonly mask?: string;
  readonly channel?: MaskChannel['channel'];
  /** Who pays for the sample. */
  readonly owner: string;
  readonly pass: string;
  readonly stage: Stage;
  readonly position: SourcePosition | undefined;
}

export interface HoistedReport {
  /** The member of the material's block that holds it. An array holds one set of values for each turn of a loop. */
  readonly member: string;
  readonly owner: string;
  /** Those that it is computed from. */
  readonly parameters: readonly string[];
  readonly bytes: number;
  /** An estimate, in scalar instructions; for an array, in each turn. */
  readonly saves: number;
}

export interface BranchReport {
  readonly owner: string;
  readonly position: SourcePosition | undefined;
}

export interface MovedSampleReport {
  readonly texture: string;
  readonly position: SourcePosition | undefined;
  readonly outOf: SourcePosition | undefined;
}

const ORIGINS = Symbol('origins');

/** One getter serves all. V8 keeps a getter in its old generation, where a closure would keep a whole build alive. */
const LAZY_POSITION = {
  enumerable: true,
  get(this: { [ORIGINS]: readonly Origin[] }): SourcePosition | undefined {
    return positionOf({ origins: this[ORIGINS] });
  },
};

/** Adds a `position` that is worked out when it is read. That takes as long as compiling a dozen instructions. */
export function located<T extends object>(
  fields: T,
  origins: readonly Origin[],
): T & { readonly position: SourcePosition | undefined } {
  const record = { ...fields } as ReturnType<typeof located<T>>;
  return Object.defineProperties(record, { [ORIGINS]: { value: origins }, position: LAZY_POSITION });
}
