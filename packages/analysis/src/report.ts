/** The shape of `mordant report --json`. Its schema is generated from these types. */

import { MORDANT_VERSION, type BakeManifest, type MaskChannel, type ShaderManifest, type Stage } from '@mordant/format';
import type { Budget, Diagnostic, SourcePosition } from '@mordant/ir';
import type { LimitName, SlotKind, Target } from '@mordant/targets';
import type { BandwidthReport } from './bandwidth-report.js';
import { COST_MODEL } from './costs/model.js';

export const REPORT_FORMAT_VERSION = 1;

/** How every report starts. */
export const REPORT_HEAD = {
  formatVersion: REPORT_FORMAT_VERSION,
  mordantVersion: MORDANT_VERSION,
  costModel: COST_MODEL,
} as const;

/** What a build found: its faults, and the figures of each shader. */
export interface Report {
  readonly formatVersion: number;
  /** The version of Mordant that wrote the report. A report from 0.1.0 has neither this nor `costModel`. */
  readonly mordantVersion?: string;
  /** The version of the cost model. It differs between builds of Mordant that give one shader different figures. */
  readonly costModel?: string;
  /** The engine whose export this describes, as `--to` names it. */
  readonly host?: string;
  readonly ok: boolean;
  readonly shaders: readonly ShaderReport[];
  readonly diagnostics: readonly Diagnostic[];
  /** What is probably a mistake, but does not stop the build. */
  readonly warnings: readonly Diagnostic[];
  /** With a baseline: how this report differs from it. */
  readonly changes?: readonly Change[];
  /** With a folder of presets: one entry for each file. Their errors are among the diagnostics. */
  readonly presets?: readonly PresetReport[];
}

/** The verdict on one preset file. */
export interface PresetReport {
  readonly file: string;
  /** Null where the file could not be read that far. */
  readonly shader: string | null;
  readonly ok: boolean;
}

/** One difference from a baseline. */
export interface Change {
  readonly shader: string;
  /** Left out for a change to the whole shader. */
  readonly variant?: string;
  /** Such as `samples` or `mask silk`. */
  readonly subject: string;
  /** Null where a figure has no bound. */
  readonly before: number | string | null;
  readonly after: number | string | null;
  /** Whether the change fails the gate: it breaks the interface, or a figure rises past the tolerance. */
  readonly regression: boolean;
  /** For a change to the interface: a description of it. */
  readonly summary?: string;
}

// prettier-ignore
export const PART_KINDS = [
  'parameter', 'preset', 'bake', 'pass', 'texture', 'attribute', 'block', 'member', 'storage', 'pin', 'input', 'output',
] as const;

/** What a part of an interface is. */
export type PartKind = (typeof PART_KINDS)[number];

/** Null where a range has no bound. A list is given as its JSON. */
export type Trait = string | number | boolean | null;

/** Something that saved values or a host's code depend on. */
export interface InterfacePart {
  readonly kind: PartKind;
  /** With its whole path, such as `dye.regions[].color`. */
  readonly name: string;
  /** Such as `type`, `default`, `max` or `offset`. */
  readonly traits: { readonly [name: string]: Trait };
  readonly parts?: readonly InterfacePart[];
}

/** One shader's part of the report. */
export interface ShaderReport {
  readonly name: string;
  readonly kind: ShaderManifest['kind'];
  /** For a shader in another language: its one stage. The figures of the other stage mean nothing. */
  readonly foreign?: Stage;
  /** The profiles that it is only for, if it names any. */
  readonly platforms?: readonly string[];
  readonly masks: readonly MaskChannel[];
  /** Its parameters, presets and baked texture. A report from 0.1.0 has none. */
  readonly interface?: readonly InterfacePart[];
  readonly bake?: BakeReport;
  /** The number of permutations of the effects' switches: the variants that one for each would take. */
  readonly combinations: number;
  /** The variants that compiled, whether or not they kept to their budgets. */
  readonly variants: readonly VariantReport[];
}

/** The texture that a bake fills. */
export interface BakeReport extends BakeManifest {
  /** The size of the texture, with its mipmaps. */
  readonly bytes: number;
  /** Present for a lookup table, when costs are asked for. */
  readonly table?: TableReport;
}

/** What a lookup table loses in accuracy, and saves in arithmetic. */
export interface TableReport {
  /** The absolute error, at the default parameters. Null where the function or the table is not finite. */
  readonly largestError: Bound;
  readonly meanError: Bound;
  /** The estimated operations that each call saves: the function's longest path, less the lookup's. */
  readonly arithmeticSaved: Bound;
}

/** One variant's part of the report. */
export interface VariantReport {
  readonly name: string;
  readonly tier: string;
  /** The textures that the material binds over all passes and stages, not counting the engine's. */
  readonly materialTextures: number;
  /** The limits in force. */
  readonly budget: Budget;
  readonly textures: readonly TextureReport[];
  /** Its passes, and what a host binds for them. A report from 0.1.0 has none. */
  readonly interface?: readonly InterfacePart[];
  /** What one pixel of the main pass executes, the engine's samples included. */
  readonly samples: Bounds;
  /** The stage and pass with the most samples, where that is more than `samples`. A budget applies to it too. */
  readonly mostSamples?: Bounds & { readonly pass: string; readonly stage: Stage };
  readonly uniformBytes: number;
  readonly platforms: readonly PlatformReport[];
  readonly proofs: readonly ProofReport[];
  /** What the packing program computes in the shader's place. */
  readonly hoisted: readonly HoistedReport[];
  /** Every `when` that is still a branch. */
  readonly branches: readonly BranchReport[];
  /** Samples that were moved out of per-pixel control flow, and so run for every pixel. */
  readonly movedSamples: readonly MovedSampleReport[];
  /** Present for a post chain. */
  readonly bandwidth?: BandwidthReport;
  /** These two are there when costs are asked for, as `mordant report` does. */
  readonly passes?: readonly PassReport[];
  readonly costs?: EffectCosts;
}

/** Null where no bound is known. */
export type Bound = number | null;

export const toBound = (figure: number): Bound => (Number.isFinite(figure) ? figure : null);

/** The least and the most that a figure can be. */
export interface Bounds {
  readonly min: number;
  readonly max: Bound;
}

/** The costs and slots of one pass. */
export interface PassReport {
  readonly name: string;
  /** Vertex and fragment, or compute. */
  readonly stages: { readonly [Name in Stage]?: StageCost };
  /** One slot map for each target. An engine that the material is exported to assigns its own, so then there are none. */
  readonly slots: readonly SlotMap[];
  /** In such an engine: whether the pass is unlit, lit by the engine's standard model, or by the material's own code. */
  readonly lighting?: 'none' | 'standard' | 'own';
  /** What the material's own code costs for each light. The fragment stage's figures include one light. */
  readonly perLight?: StageCost;
}

/** The costs of one stage. */
export interface StageCost {
  readonly samples: Bounds;
  /** Where `samples` has no bound: the most with one iteration of each unbounded loop, so that a new sample shows. */
  readonly oneTurnSamples?: number;
  /** The static count of samples whose coordinates come from another sample. */
  readonly dependentReads: number;
  readonly branches: { readonly uniform: number; readonly divergent: number };
  readonly loops: readonly LoopReport[];
  /** The size of all the uniform blocks that the stage reads. */
  readonly uniformBytes: number;
  /** The bytes of those blocks that no member fills. */
  readonly paddingBytes: number;
  readonly estimates: Estimates;
}

/** A loop, and how many iterations it may run. */
export interface LoopReport {
  readonly owner: string;
  /** The fewest and the most iterations that its count allows. */
  readonly turns: Bounds;
  readonly position: SourcePosition | undefined;
}

/** Estimates from a model of a GPU. A phone's compiler will differ. */
export interface Estimates {
  readonly arithmetic: { readonly shortest: Arithmetic; readonly longest: Arithmetic };
  /** The length of the machine code, with each loop once. */
  readonly instructions: number;
  /** The most scalars that are live at once. */
  readonly registers: number;
  /** The share of its threads that a Mali core can keep with so many registers. */
  readonly occupancy: number;
  /** Whether the stage needs more registers than such a core has. */
  readonly spills: boolean;
  /** The share of the static arithmetic that may run in half precision. */
  readonly halfShare: number;
}

/** Scalar operations. A multiplication and the addition after it are one. */
export interface Arithmetic {
  readonly total: Bound;
  readonly float: Bound;
  readonly transcendental: Bound;
  readonly integer: Bound;
  /** Tests, choices and conversions. */
  readonly logic: Bound;
}

/** The slots that a pass uses on one target. */
export interface SlotMap {
  readonly target: Target;
  /** `free` is negative past the limit. */
  readonly stages: {
    readonly [Name in Stage]?: Readonly<Record<SlotKind, { readonly used: number; readonly free: number }>>;
  };
  readonly bound: readonly BoundResource[];
  readonly reserved: readonly { readonly kind: SlotKind; readonly slot: number }[];
  /** On Metal, the buffer slots of the vertex stage that hold attributes. */
  readonly vertexBuffers: readonly number[];
}

/** A resource has a `slot` on MSL, GLSL ES and HLSL, and a `group` and `binding` elsewhere. */
export interface BoundResource {
  readonly kind: SlotKind;
  readonly name: string;
  readonly stages: readonly Stage[];
  readonly slot?: number;
  readonly group?: number;
  readonly binding?: number;
}

/** Figures of the main pass, where the pass matters. All but the first two and the last are estimates. */
export interface Totals {
  readonly textures: Bound;
  readonly samples: Bound;
  readonly arithmetic: Bound;
  readonly vertexArithmetic: Bound;
  readonly instructions: Bound;
  readonly registers: Bound;
  readonly uniformBytes: Bound;
}

/** `base`, `effects` and `shared` add up to `total`. */
export interface EffectCosts {
  readonly total: Totals;
  /** The cost with no effect: the base and the engine. */
  readonly base: Totals;
  /** What removing each effect saves, with the channel map held fixed. */
  readonly effects: readonly (Totals & { readonly name: string })[];
  /** Cost that several effects share, such as a texture of masks. */
  readonly shared: Totals;
}

/** A texture that a variant reads. */
export interface TextureReport {
  readonly name: string;
  readonly owner: 'material' | 'engine';
  /** The effects, base or engine whose code reads it. */
  readonly broughtBy: readonly string[];
  /** Its first read. */
  readonly position: SourcePosition | undefined;
}

/** What a variant uses of one platform's limits. */
export interface PlatformReport {
  readonly target: Target;
  readonly profile: string;
  /** The profile's name for people. */
  readonly platform: string;
  /** The most that any one stage of any pass uses. `limit` is null where the platform has none. */
  readonly limits: Readonly<Record<LimitName, { readonly used: number; readonly limit: number | null }>>;
}

/** Whether an effect's claim to add no sample holds. */
export interface ProofReport {
  readonly effect: string;
  readonly holds: boolean;
  /** The samples that the effect reuses. None means that it reads no texture, or that the claim fails. */
  readonly witnesses: readonly Witness[];
}

/** A sample that a parasitic effect reuses. */
export interface Witness {
  readonly texture: string;
  readonly mask?: string;
  readonly channel?: MaskChannel['channel'];
  /** The part of the material that pays for the sample. */
  readonly owner: string;
  readonly pass: string;
  readonly stage: Stage;
  readonly position: SourcePosition | undefined;
}

/** Work that the packing program does in the shader's place. */
export interface HoistedReport {
  /** The member of the material's block that holds it. An array holds one set of values for each loop iteration. */
  readonly member: string;
  readonly owner: string;
  /** The parameters that it is computed from. */
  readonly parameters: readonly string[];
  readonly bytes: number;
  /** The estimated scalar instructions saved; for an array, in each iteration. */
  readonly saves: number;
}

/** A `when` that is still a branch. */
export interface BranchReport {
  readonly owner: string;
  readonly position: SourcePosition | undefined;
}

/** A sample that was moved out of per-pixel control flow. */
export interface MovedSampleReport {
  readonly texture: string;
  readonly position: SourcePosition | undefined;
  readonly outOf: SourcePosition | undefined;
}
