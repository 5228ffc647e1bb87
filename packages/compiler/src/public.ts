/**
 * Builds, checks and draws shaders from code, as the command line does.
 * @module mordant/compiler
 */

export {
  checkValues,
  compareWithBaseline,
  type Allowance,
  type Arithmetic,
  type BakeReport,
  type BandwidthReport,
  type Baseline,
  type BindingRules,
  type Bound,
  type BoundResource,
  type Bounds,
  type BranchReport,
  type Change,
  type Display,
  type EffectCosts,
  type Estimates,
  type HoistedReport,
  type InterfacePart,
  type LintName,
  type LoopReport,
  type MovedSampleReport,
  type PartKind,
  type PassReport,
  type PlatformReport,
  type PresetReport,
  type ProofReport,
  type ReadLines,
  type Report,
  type Rules,
  type ShaderReport,
  type SlotMap,
  type StageCost,
  type StepTraffic,
  type TableReport,
  type TextureReport,
  type Tolerance,
  type Totals,
  type Traffic,
  type Trait,
  type ValueFault,
  type VariantReport,
  type Witness,
} from '@mordant/analysis';
export {
  meshOf,
  type ModelName,
  type Rendering,
  type RenderOptions,
  type Shape,
  type StandIns,
} from '@mordant/evaluator';
export type { Bundle } from '@mordant/export';
export { formatMaskLock, type MaskLock, type Mesh } from '@mordant/format';
export {
  ShaderError,
  type AssetBudget,
  type Diagnostic,
  type DiagnosticCode,
  type Fusion,
  type Note,
  type Placement,
  type Shader,
  type SourcePosition,
} from '@mordant/ir';
export type { LimitName, Profile, SlotKind, SlotRules, Target } from '@mordant/targets';
export type { Digest } from './cache/fingerprint.js';
export type { CacheStore } from './cache/variant-cache.js';
export { analyse, compile, type Compilation } from './compile.js';
export { defineConfig, type Config } from './config.js';
export { cross, crossToTypeScript, type Crossed } from './cross.js';
export { keepToLock, parseMaskLock, type Locked } from './mask-lock.js';
export type { Dump } from './observer.js';
export { dispatch, render, type DispatchOptions } from './on-cpu.js';
export type { CompileOptions } from './options.js';
