export type { BandwidthReport, Display, StepTraffic, Traffic } from './bandwidth-report.js';
export type { Baseline } from './baselines/baseline.js';
export { checkValues, type ValueFault } from './baselines/check-values.js';
export { compareWithBaseline, PARTIAL_BASELINE } from './baselines/compare.js';
export { interfaceOfChain, interfaceOfShader, interfaceOfVariant } from './baselines/describe-interface.js';
export { listed } from './budgets/advice.js';
export { ALL_TIERS, budgetOf, checkBudget, checkVariantCounts, limitsFor } from './budgets/budgets.js';
export type { Excess } from './budgets/excess.js';
export { checkLimits, checkPlatform, measurePlatform } from './budgets/limits.js';
export { reportSamples } from './budgets/stages.js';
export { reportTextures } from './budgets/textures.js';
export { countSamples } from './costs/sample-counts.js';
export { MEASURES, slotMapOf, stageCostsOf, type Measure } from './costs/variant-costs.js';
export { isSilenced, lintShader, type ReadLines } from './lints/lint-shader.js';
export { lintVariant, type Linted } from './lints/lint-variant.js';
export { LINT_NAMES, type LintName } from './lints/rules.js';
export { listBranches, listHoisted, listMovedSamples } from './listings.js';
export { sitesOf, withSites } from './located.js';
export { ProofBaseline } from './proof/compare.js';
export { explainUnownedMask, explainViolation } from './proof/explain.js';
export { ownersOfMask, witnessesOf } from './proof/witnesses.js';
export {
  PART_KINDS,
  REPORT_FORMAT_VERSION,
  REPORT_HEAD,
  toBound,
  type Arithmetic,
  type BakeReport,
  type Bound,
  type BoundResource,
  type Bounds,
  type BranchReport,
  type Change,
  type EffectCosts,
  type Estimates,
  type HoistedReport,
  type InterfacePart,
  type LoopReport,
  type MovedSampleReport,
  type PartKind,
  type PassReport,
  type PlatformReport,
  type PresetReport,
  type ProofReport,
  type Report,
  type ShaderReport,
  type SlotMap,
  type StageCost,
  type TableReport,
  type TextureReport,
  type Totals,
  type Trait,
  type VariantReport,
  type Witness,
} from './report.js';
export type { Allowance, BindingRules, Rules, Tolerance } from './rules.js';
export { megabytes, percentage } from './units.js';
