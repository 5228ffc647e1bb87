/** Where the DSL and the compiler meet. Neither knows anything else about the other. */

import type { GroupParameter, MaskChannel, RenderState, ShaderManifest, Stage } from '@mordant/runtime';
import type { Diagnostic, Site } from './diagnostics.js';
import type { Module } from './instructions.js';
import type { ParameterBlock } from './parameter-block.js';
import type { PostChain } from './post-chain.js';
import type { Texture } from './resources.js';
import type { ByStage } from './stages.js';
import type { TableTrial } from './table-trial.js';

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

/** Parameter values that are allowed, but probably not what the artist wants. */
export interface ParameterFinding {
  /** Its path, such as `dye.regions[2]`. */
  readonly parameter: string;
  readonly message: string;
  readonly fix: string;
}

export interface RecordRequest {
  readonly variant: Variant;
  readonly pass: Pass;
  /** Names of effects to leave out. The channel map stays as it is. */
  readonly without: readonly string[];
  /** Keep the site of every instruction. That is slow, so by default only samples, calls and control flow have one. */
  readonly allSites: boolean;
  /** A loader has guarded every JavaScript test in the author's code, so an unused condition is no sign of one. */
  readonly guarded: boolean;
}

export const SHADER: unique symbol = Symbol.for('mordant.shader');

export interface Shader {
  readonly [SHADER]: true;
  readonly name: string;
  readonly kind: ShaderManifest['kind'];
  readonly site: Site;
  readonly parameters: GroupParameter;
  /** Every declared parameter as a member. The compiler prunes it, adds to it and chooses the layout. */
  readonly parameterBlock: ParameterBlock;
  /** Named sets of parameter values, complete and within their ranges. */
  readonly presets: ShaderManifest['presets'];
  readonly masks: readonly MaskChannel[];
  /** The channels of its base's textures that artists paint apart, such as roughness. */
  readonly packed?: readonly MaskChannel[];
  /** Names, in the engine's order. These count against the platform but not against the material's budget. */
  readonly engineTextures: readonly string[];
  readonly variants: readonly Variant[];
  readonly passes: readonly Pass[];
  /**
   * Of a shader in another language, the one stage that it is; any other is a stand-in. Its host is written already,
   * so it keeps its locations, bindings and conventions.
   */
  readonly foreign?: Stage;
  /** Of a post chain, whose passes the compiler chooses. Its own `passes` and `record` are stand-ins. */
  readonly chain?: PostChain;
  /** Runs the author's callbacks. Throws a `ShaderError` if they are at fault. */
  record(request: RecordRequest): Program;
  /** Runs the effects' own checks. Throws a `ParameterError` for values that the declarations refuse. */
  check?(values: unknown): ParameterFinding[];
  /** Finds the surface fields that are given a value which no variant reads. Throws a `ShaderError` for a sure mistake. */
  findUnreadFields?(guarded: boolean): Diagnostic[];
  /** Of a bake: the texture that it fills. */
  readonly bake?: ShaderManifest['bake'];
  /** Of a bake. It runs on the CPU, with the evaluator's bindings, and gives one of the evaluator's images. */
  evaluate?(bindings: object): object;
  /** Of a lookup table. It bakes the table on the CPU, which is slow. */
  tryTable?(): TableTrial;
  /** Where the parameter with this path is declared. */
  siteOfParameter(path: readonly string[]): Site;
  /** The same material, with these masks where they are given, and no other in their channels. */
  withMasks?(painted: readonly MaskChannel[]): Shader;
}

/** A plain field would make each bake a part of its readers' cache keys. */
export const FILLED_BY: unique symbol = Symbol.for('mordant.filledBy');

/** The bake whose result it is, if any. */
export const bakeOf = (texture: Pick<Texture, 'name'> & { readonly [FILLED_BY]?: Shader }): Shader | undefined =>
  texture[FILLED_BY];

export const isShader = (value: unknown): value is Shader =>
  typeof value === 'object' && value !== null && SHADER in value;
