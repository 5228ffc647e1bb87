export { isShader, type Diagnostic, type Note, type Shader, type SourcePosition } from '@mordant/ir';
export type { Mesh } from '@mordant/runtime';
export {
  DEFAULT_TARGETS,
  PROFILES,
  TARGETS,
  type LimitName,
  type Profile,
  type SlotKind,
  type SlotRules,
  type Target,
} from '@mordant/targets';
export { limitsFor } from './budgets/budgets.js';
export * from './budgets/texture-uses.js';
export { MANIFEST_FILE, type Bundle } from './bundle/bundler.js';
export { declareShaderTypes } from './bundle/host-code.js';
export type { Digest } from './cache/fingerprint.js';
export type { CacheStore } from './cache/variant-cache.js';
export * from './compile.js';
export * from './config.js';
export * from './cross.js';
export * from './gate/check-values.js';
export * from './gate/compare.js';
export { LINT_NAMES, type LintName } from './lints/rules.js';
export * from './mask-lock.js';
export { displayOf as completeDisplay, megabytes, percentage } from './post/bandwidth.js';
export type * from './post/report.js';
export type { Baseline, BaselineStage, BaselineVariant } from './gate/baseline.js';
export { PART_KINDS, REPORT_FORMAT_VERSION, REPORT_HEAD } from './report.js';
export type * from './report.js';
export * from './on-cpu.js';
export { meshOf, MODELS, type ModelName, type Shape } from './render/models.js';
export type { Rendering, RenderOptions, StandIns } from './render/scene.js';
export { showingNan } from './render/show-nan.js';
export type { CompileOptions } from './settings.js';
export * from './web-code.js';
export { displayOf } from './post/bandwidth.js';
